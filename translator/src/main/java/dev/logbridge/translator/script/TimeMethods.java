package dev.logbridge.translator.script;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The methods of instants and zoned times that are at hand, and what their names mean. */
final class TimeMethods {
    /** Includes the Joda names that Elasticsearch 7 still accepts on a date field's value. */
    static final Map<String, ChronoField> GETTERS = Map.ofEntries(
            Map.entry("getYear", ChronoField.YEAR),
            Map.entry("getMonthValue", ChronoField.MONTH_OF_YEAR),
            Map.entry("getMonthOfYear", ChronoField.MONTH_OF_YEAR),
            Map.entry("getDayOfYear", ChronoField.DAY_OF_YEAR),
            Map.entry("getDayOfMonth", ChronoField.DAY_OF_MONTH),
            Map.entry("getHour", ChronoField.HOUR_OF_DAY),
            Map.entry("getHourOfDay", ChronoField.HOUR_OF_DAY),
            Map.entry("getMinute", ChronoField.MINUTE_OF_HOUR),
            Map.entry("getMinuteOfHour", ChronoField.MINUTE_OF_HOUR),
            Map.entry("getMinuteOfDay", ChronoField.MINUTE_OF_DAY),
            Map.entry("getSecond", ChronoField.SECOND_OF_MINUTE),
            Map.entry("getSecondOfMinute", ChronoField.SECOND_OF_MINUTE),
            Map.entry("getSecondOfDay", ChronoField.SECOND_OF_DAY),
            Map.entry("getMillisOfSecond", ChronoField.MILLI_OF_SECOND),
            Map.entry("getMillisOfDay", ChronoField.MILLI_OF_DAY),
            Map.entry("getNano", ChronoField.NANO_OF_SECOND));

    private static final Pattern SHIFT =
            Pattern.compile("(plus|minus)(Millis|Seconds|Minutes|Hours|Days|Weeks|Months|Years)");

    private TimeMethods() {}

    /** A {@code DateTimeFormatter} that remembers its pattern, so that it can also be compiled. */
    record Layout(String pattern) {
        String format(Temporal time) {
            return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH).format(time);
        }
    }

    /** What a method such as {@code minusHours} does. */
    record Shift(int sign, ChronoUnit unit) {
        static Optional<Shift> named(String method) {
            Matcher parts = SHIFT.matcher(method);
            if (!parts.matches()) {
                return Optional.empty();
            }
            ChronoUnit unit = ChronoUnit.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
            return Optional.of(new Shift(parts.group(1).equals("plus") ? 1 : -1, unit));
        }
    }

    static Object call(Temporal time, String name, Arguments arguments) {
        ChronoField field = GETTERS.get(name);
        if (field != null && arguments.values().isEmpty()) {
            return time.get(field);
        }
        Optional<Shift> shift = Shift.named(name);
        if (shift.isPresent() && arguments.values().size() == 1) {
            return time.plus(
                    shift.get().sign() * arguments.whole(0), shift.get().unit());
        }
        Instant instant = Instant.from(time);
        return switch (arguments.signature(name)) {
            case "toInstant/0" -> instant;
            case "toEpochMilli/0", "getTime/0" -> instant.toEpochMilli();
            case "toEpochSecond/0", "getEpochSecond/0" -> instant.getEpochSecond();
            case "isBefore/1" -> instant.isBefore(Instant.from(arguments.as(Temporal.class, 0)));
            case "isAfter/1" -> instant.isAfter(Instant.from(arguments.as(Temporal.class, 0)));
            case "atZone/1", "withZoneSameInstant/1" -> instant.atZone(arguments.as(ZoneId.class, 0));
            case "getDayOfWeek/0" -> Operations.as(ZonedDateTime.class, time).getDayOfWeek();
            case "format/1" -> arguments.as(Layout.class, 0).format(time);
            default -> throw arguments.unsupported(name);
        };
    }
}
