package dev.logbridge.dsl.time;

import dev.logbridge.dsl.RequestException;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Expressions such as {@code now-1d/d} and {@code 2024-03-10||+1M}. */
public final class DateMath {
    private DateMath() {}

    /**
     * @param zone where days begin, and the zone of a date that names none; null is UTC
     * @param roundUp rounding, and a date that leaves out its time, give the period's last moment and not its first
     */
    public static Instant evaluate(
            String text, DateFormat format, Instant now, @Nullable ZoneId zone, boolean roundUp) {
        if (text.startsWith("now")) {
            return apply(text.substring(3), now.truncatedTo(ChronoUnit.MILLIS), zone, roundUp);
        }
        int bars = text.indexOf("||");
        if (bars < 0) {
            return format.parse(text, zone, roundUp);
        }
        return apply(text.substring(bars + 2), format.parse(text.substring(0, bars), zone, false), zone, roundUp);
    }

    private static Instant apply(String math, Instant anchor, @Nullable ZoneId zone, boolean roundUp) {
        try {
            ZonedDateTime time = anchor.atZone(zone == null ? ZoneOffset.UTC : zone);
            int at = 0;
            while (at < math.length()) {
                char operator = math.charAt(at++);
                if ("+-/".indexOf(operator) < 0) {
                    throw invalid("operator not supported for date math [" + math + "]");
                }
                int digits = at;
                while (at < math.length() && Character.isDigit(math.charAt(at))) {
                    at++;
                }
                if (at == math.length()) {
                    throw invalid("truncated date math [" + math + "]");
                }
                int amount = at == digits ? 1 : Integer.parseInt(math, digits, at, 10);
                if (operator == '/' && amount != 1) {
                    throw invalid("rounding `/` can only be used on single unit types [" + math + "]");
                }
                ChronoUnit unit = unit(math.charAt(at++), math);
                if (operator != '/') {
                    time = time.plus(operator == '+' ? amount : -amount, unit);
                } else if (roundUp) {
                    time = floor(time, unit).plus(1, unit).minus(1, ChronoUnit.MILLIS);
                } else {
                    time = floor(time, unit);
                }
            }
            return time.toInstant();
        } catch (DateTimeException | ArithmeticException | NumberFormatException _) {
            throw invalid("date math [" + math + "] is out of range");
        }
    }

    private static ZonedDateTime floor(ZonedDateTime time, ChronoUnit unit) {
        return switch (unit) {
            case YEARS -> time.withDayOfYear(1).with(LocalTime.MIN);
            case MONTHS -> time.withDayOfMonth(1).with(LocalTime.MIN);
            case WEEKS -> time.with(DayOfWeek.MONDAY).with(LocalTime.MIN);
            default -> time.truncatedTo(unit);
        };
    }

    private static ChronoUnit unit(char letter, String math) {
        return switch (letter) {
            case 'y' -> ChronoUnit.YEARS;
            case 'M' -> ChronoUnit.MONTHS;
            case 'w' -> ChronoUnit.WEEKS;
            case 'd' -> ChronoUnit.DAYS;
            case 'h', 'H' -> ChronoUnit.HOURS;
            case 'm' -> ChronoUnit.MINUTES;
            case 's' -> ChronoUnit.SECONDS;
            default -> throw invalid("unit [" + letter + "] not supported for date math [" + math + "]");
        };
    }

    static RequestException invalid(String reason) {
        return new RequestException(400, "parse_exception", reason);
    }
}
