package dev.logbridge.dsl.time;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalField;
import java.time.temporal.TemporalQueries;
import java.time.temporal.WeekFields;
import org.jspecify.annotations.Nullable;

/** A date written in calendar fields. Fields that are left out are those of 1970-01-01T00:00. */
final class CalendarNotation implements Notation {
    private final DateTimeFormatter printer;
    private final DateTimeFormatter parser;
    private final DateTimeFormatter roundingParser;
    private final WeekFields weeks;

    CalendarNotation(DateTimeFormatter printer, DateTimeFormatter parser, WeekFields weeks) {
        this.printer = printer;
        this.parser = parser.withResolverStyle(ResolverStyle.STRICT);
        this.weeks = weeks;
        // Only the time of day rounds up: "lte 2024-03" ends on the first of March.
        this.roundingParser = new DateTimeFormatterBuilder()
                .append(parser)
                .parseDefaulting(ChronoField.HOUR_OF_DAY, 23)
                .parseDefaulting(ChronoField.MINUTE_OF_HOUR, 59)
                .parseDefaulting(ChronoField.SECOND_OF_MINUTE, 59)
                .parseDefaulting(ChronoField.NANO_OF_SECOND, 999_999_999)
                .toFormatter(parser.getLocale())
                .withZone(parser.getZone());
    }

    @Override
    public @Nullable Instant parse(String text, ZoneId zone, boolean roundUp) {
        try {
            // Most strings that date detection tries are not dates, and this way of finding out throws nothing.
            var position = new ParsePosition(0);
            if (parser.parseUnresolved(text, position) == null || position.getIndex() < text.length()) {
                return null;
            }
            TemporalAccessor fields = (roundUp ? roundingParser : parser).parse(text);
            ZoneId written = fields.query(TemporalQueries.zone());
            LocalTime time = fields.query(TemporalQueries.localTime());
            return ZonedDateTime.of(date(fields), time == null ? LocalTime.MIN : time, written == null ? zone : written)
                    .toInstant();
        } catch (DateTimeException | ArithmeticException _) {
            return null;
        }
    }

    private LocalDate date(TemporalAccessor fields) {
        LocalDate whole = fields.query(TemporalQueries.localDate());
        if (whole != null) {
            return whole;
        }
        if (fields.isSupported(weeks.weekBasedYear())) {
            return LocalDate.of(read(fields, weeks.weekBasedYear(), 1970), 7, 1)
                    .with(weeks.weekOfWeekBasedYear(), read(fields, weeks.weekOfWeekBasedYear(), 1))
                    .with(weeks.dayOfWeek(), 1);
        }
        int year = read(fields, ChronoField.YEAR, read(fields, ChronoField.YEAR_OF_ERA, 1970));
        if (fields.isSupported(ChronoField.DAY_OF_YEAR)) {
            return LocalDate.ofYearDay(year, fields.get(ChronoField.DAY_OF_YEAR));
        }
        return LocalDate.of(
                year, read(fields, ChronoField.MONTH_OF_YEAR, 1), read(fields, ChronoField.DAY_OF_MONTH, 1));
    }

    private static int read(TemporalAccessor fields, TemporalField field, int fallback) {
        return fields.isSupported(field) ? Math.toIntExact(fields.getLong(field)) : fallback;
    }

    @Override
    public String format(Instant time, ZoneId zone) {
        return printer.format(time.atZone(zone));
    }
}
