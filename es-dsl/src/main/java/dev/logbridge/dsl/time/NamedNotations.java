package dev.logbridge.dsl.time;

import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.SignStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalField;
import java.time.temporal.WeekFields;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Elasticsearch's built-in formats, each as a layout. Letters are Java's, one per field; {@code f} is a fraction after
 * a point, {@code F} one that prints nanoseconds, {@code c} one after a comma, and brackets mark what input may omit.
 */
final class NamedNotations {
    private static final String STRICT = "strict_";

    /** These also have a {@code strict_} form, which insists on leading zeros. */
    private static final Map<String, String> LAYOUTS = Map.ofEntries(
            Map.entry("date_optional_time", "y[-M[-d]][T[H[:m[:s[f][c]]][Z]]]"),
            Map.entry("date", "y[-M[-d]]"),
            Map.entry("date_hour", "y-M-dTH"),
            Map.entry("date_hour_minute", "y-M-dTH:m"),
            Map.entry("date_hour_minute_second", "y-M-dTH:m:s"),
            Map.entry("date_hour_minute_second_fraction", "y-M-dTH:m:sf"),
            Map.entry("date_hour_minute_second_millis", "y-M-dTH:m:sf"),
            Map.entry("date_time", "y-M-dTH:m[:s[f]]Z"),
            Map.entry("date_time_no_millis", "y-M-dTH:m[:s]Z"),
            Map.entry("hour", "H"),
            Map.entry("hour_minute", "H:m"),
            Map.entry("hour_minute_second", "H:m:s"),
            Map.entry("hour_minute_second_fraction", "H:m:sf"),
            Map.entry("hour_minute_second_millis", "H:m:sf"),
            Map.entry("ordinal_date", "y-D"),
            Map.entry("ordinal_date_time", "y-DTH:m[:s[F]]Z"),
            Map.entry("ordinal_date_time_no_millis", "y-DTH:m:sZ"),
            Map.entry("time", "H:m:sfZ"),
            Map.entry("time_no_millis", "H:m:sZ"),
            Map.entry("t_time", "TH:m:sfZ"),
            Map.entry("t_time_no_millis", "TH:m:sZ"),
            Map.entry("week_date", "Y-Ww-e"),
            Map.entry("week_date_time", "Y-Ww-eTH:m:sfZ"),
            Map.entry("week_date_time_no_millis", "Y-Ww-eTH:m:sZ"),
            Map.entry("weekyear", "Y"),
            Map.entry("week_year", "Y"),
            Map.entry("weekyear_week", "Y-Ww"),
            Map.entry("weekyear_week_day", "Y-Ww-e"),
            Map.entry("year", "y"),
            Map.entry("year_month", "y-M"),
            Map.entry("year_month_day", "y[-M[-d]]"));

    /** These always have fields of a fixed width. */
    private static final Map<String, String> FIXED_LAYOUTS = Map.ofEntries(
            Map.entry("iso8601", "y[-M[-d]][T[H[:m[:s[f][c]]][Z]]]"),
            Map.entry("strict_date", "y-M-d"),
            Map.entry("strict_date_time", "y-M-dTH:m:s[F]Z"),
            Map.entry("strict_date_optional_time_nanos", "y[-M[-d]][TH:m:s[F][c][Z]]"),
            Map.entry("basic_date", "yMd"),
            Map.entry("basic_date_time", "yMdTHmsfZ"),
            Map.entry("basic_date_time_no_millis", "yMdTHmsZ"),
            Map.entry("basic_ordinal_date", "yD"),
            Map.entry("basic_ordinal_date_time", "yDTHmsfZ"),
            Map.entry("basic_ordinal_date_time_no_millis", "yDTHmsZ"),
            Map.entry("basic_time", "HmsfZ"),
            Map.entry("basic_time_no_millis", "HmsZ"),
            Map.entry("basic_t_time", "THmsfZ"),
            Map.entry("basic_t_time_no_millis", "THmsZ"),
            Map.entry("basic_week_date", "YWwe"),
            Map.entry("basic_week_date_time", "YWweTHmsfZ"),
            Map.entry("basic_week_date_time_no_millis", "YWweTHmsZ"));

    private NamedNotations() {}

    /** Also knows the names in camel case, which old clients send. */
    static @Nullable Notation find(String written) {
        String name = written.replaceAll("(?<=[a-zT])([A-Z])", "_$1");
        name = Character.isLowerCase(written.charAt(0)) ? name.toLowerCase(Locale.ROOT) : name;
        if (name.equals("epoch_millis")) {
            return EpochNotation.MILLIS;
        }
        if (name.equals("epoch_second")) {
            return EpochNotation.SECONDS;
        }
        boolean strict = name.startsWith(STRICT);
        String base = strict ? name.substring(STRICT.length()) : name;
        String fixed = FIXED_LAYOUTS.get(base.startsWith("basic_week") ? base : name);
        String layout = fixed == null ? LAYOUTS.get(base) : fixed;
        if (layout == null) {
            return null;
        }
        DateTimeFormatter parser = build(layout, strict || fixed != null, false);
        // Elasticsearch reads this one format in UTC, whatever zone a request gives.
        return new CalendarNotation(
                build(layout, true, true),
                name.equals("basic_date") ? parser.withZone(ZoneOffset.UTC) : parser,
                WeekFields.ISO);
    }

    private static DateTimeFormatter build(String layout, boolean padded, boolean printing) {
        var builder = new DateTimeFormatterBuilder();
        for (char letter : layout.toCharArray()) {
            switch (letter) {
                case '[' -> builder.optionalStart();
                case ']' -> builder.optionalEnd();
                case 'y' -> year(builder, ChronoField.YEAR, padded);
                case 'Y' -> year(builder, WeekFields.ISO.weekBasedYear(), padded);
                case 'M' -> number(builder, ChronoField.MONTH_OF_YEAR, 2, padded);
                case 'd' -> number(builder, ChronoField.DAY_OF_MONTH, 2, padded);
                case 'D' -> number(builder, ChronoField.DAY_OF_YEAR, 3, padded);
                case 'w' -> number(builder, WeekFields.ISO.weekOfWeekBasedYear(), 2, padded);
                case 'e' -> number(builder, ChronoField.DAY_OF_WEEK, 1, padded);
                case 'H' -> number(builder, ChronoField.HOUR_OF_DAY, 2, padded);
                case 'm' -> number(builder, ChronoField.MINUTE_OF_HOUR, 2, padded);
                case 's' -> number(builder, ChronoField.SECOND_OF_MINUTE, 2, padded);
                case 'f' ->
                    builder.appendFraction(ChronoField.NANO_OF_SECOND, printing ? 3 : 1, printing ? 3 : 9, true);
                case 'F' -> builder.appendFraction(ChronoField.NANO_OF_SECOND, printing ? 3 : 1, 9, true);
                case 'c' -> {
                    if (!printing) {
                        builder.appendLiteral(',').appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, false);
                    }
                }
                case 'Z' -> zone(builder, printing);
                default -> builder.appendLiteral(letter);
            }
        }
        return builder.toFormatter(Locale.ROOT);
    }

    private static void year(DateTimeFormatterBuilder builder, TemporalField field, boolean padded) {
        if (padded) {
            builder.appendValue(field, 4, 10, SignStyle.EXCEEDS_PAD);
        } else {
            builder.appendValue(field, 1, 5, SignStyle.NORMAL);
        }
    }

    private static void number(DateTimeFormatterBuilder builder, TemporalField field, int width, boolean padded) {
        builder.appendValue(field, padded ? width : 1, width, SignStyle.NOT_NEGATIVE);
    }

    private static void zone(DateTimeFormatterBuilder builder, boolean printing) {
        if (printing) {
            builder.appendOffset("+HH:MM", "Z");
        } else {
            builder.optionalStart().appendZoneOrOffsetId().optionalEnd();
            builder.optionalStart().appendOffset("+HHmm", "Z").optionalEnd();
        }
    }
}
