package dev.logbridge.gateway.importer;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as loggers and spreadsheets write them. */
final class Timestamps {
    /** Also with a space for the T, or a comma before the fraction. */
    static final Pattern ISO =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[T\\h](\\d\\d?):(\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)"
                    + "(?:\\h?(Z|UTC|[+-]\\d\\d:?\\d\\d)\\b|([+-]\\d\\d)\\b)?(?![\\d:]| ?[AP]M\\b)");

    /** A month's name leaves no doubt. The form with an @ is that of Kibana's CSV export. */
    private static final DateTimeFormatter WITH_MONTH_NAME = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .appendPattern("[d MMM uuuu][d-MMM-uuuu][d MMMM uuuu][MMM d, uuuu][MMMM d, uuuu][[,][ @] H:mm[:ss]")
            .optionalStart()
            .appendFraction(ChronoField.NANO_OF_SECOND, 1, 9, true)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final Pattern MONTH_NAME_START =
            Pattern.compile("(\\d\\d?[ -][A-Za-z]{3,9}[ -]|[A-Za-z]{3,9} \\d\\d?, )\\d{4}");

    private Timestamps() {}

    static Optional<String> withMonthName(String text) {
        return MONTH_NAME_START.matcher(text).lookingAt() ? parse(WITH_MONTH_NAME, text) : Optional.empty();
    }

    static Optional<String> parse(DateTimeFormatter format, String cell) {
        try {
            TemporalAccessor time = format.parseBest(cell, Instant::from, LocalDateTime::from, LocalDate::from);
            return Optional.of(time.toString());
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    /** The matched time in the form that a date field takes by default. */
    static String strict(Matcher match) {
        String hour = match.group(2);
        String zone = Objects.requireNonNullElse(match.group(4), Objects.toString(match.group(5), ""));
        return match.group(1) + (hour.length() == 1 ? "T0" : "T") + hour + ":"
                + match.group(3).replace(',', '.') + zone.replace("UTC", "Z");
    }
}
