package dev.logbridge.gateway.importer;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** ISO 8601 as loggers and spreadsheets write it: with a space for the T, or a comma before the fraction. */
final class Timestamps {
    static final Pattern ISO =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d?):(\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)"
                    + "(?:\\s?(Z|UTC|[+-]\\d\\d:?\\d\\d)\\b|([+-]\\d\\d)\\b)?(?![\\d:]| ?[AP]M\\b)");

    private Timestamps() {}

    /** The matched time in the form that a date field takes by default. */
    static String strict(Matcher match) {
        String hour = match.group(2);
        String zone = Objects.requireNonNullElse(match.group(4), Objects.toString(match.group(5), ""));
        return match.group(1) + (hour.length() == 1 ? "T0" : "T") + hour + ":"
                + match.group(3).replace(',', '.') + zone.replace("UTC", "Z");
    }
}
