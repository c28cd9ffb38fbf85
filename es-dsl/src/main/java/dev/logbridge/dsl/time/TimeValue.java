package dev.logbridge.dsl.time;

import dev.logbridge.dsl.RequestException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations such as {@code 30s}. */
public final class TimeValue {
    private static final Pattern FORM = Pattern.compile("(.*?)(nanos|micros|ms|s|m|h|d)");

    private TimeValue() {}

    /** {@code -1}, which means "no limit" to most settings, gives a negative duration. */
    public static Duration parse(String text, String setting) {
        String normal = text.toLowerCase(Locale.ROOT).strip();
        if (normal.matches("-0*1")) {
            return Duration.ofMillis(-1);
        }
        if (normal.matches("0+")) {
            return Duration.ZERO;
        }
        Matcher parts = FORM.matcher(normal);
        // A capital M would be months, which have no fixed length.
        if (!parts.matches() || text.strip().endsWith("M")) {
            throw invalid(text, setting, "unit is missing or unrecognized");
        }
        try {
            long amount = Long.parseLong(parts.group(1).strip());
            if (amount < -1) {
                throw invalid(text, setting, "negative durations are not supported");
            }
            Duration duration = Duration.of(amount, unit(parts.group(2)));
            return Duration.ofMillis(duration.toMillis()).withNanos(duration.getNano());
        } catch (NumberFormatException | ArithmeticException _) {
            throw RequestException.illegalArgument("failed to parse [" + text + "]"
                    + (normal.contains(".") ? ", fractional time values are not supported" : ""));
        }
    }

    private static ChronoUnit unit(String suffix) {
        return switch (suffix) {
            case "nanos" -> ChronoUnit.NANOS;
            case "micros" -> ChronoUnit.MICROS;
            case "ms" -> ChronoUnit.MILLIS;
            case "s" -> ChronoUnit.SECONDS;
            case "m" -> ChronoUnit.MINUTES;
            case "h" -> ChronoUnit.HOURS;
            default -> ChronoUnit.DAYS;
        };
    }

    private static RequestException invalid(String text, String setting, String problem) {
        return RequestException.illegalArgument(
                "failed to parse setting [" + setting + "] with value [" + text + "] as a time value: " + problem);
    }
}
