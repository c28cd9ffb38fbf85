package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.dsl.time.Zones;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The {@code date} processor. */
final class DateProcessor {
    private static final String DEFAULT_OUTPUT = "yyyy-MM-dd'T'HH:mm:ss.SSSXXX";
    private static final Pattern QUOTED = Pattern.compile("'[^']*'");
    private static final int TAI_LEAP_SECONDS = 10;

    private DateProcessor() {}

    static Processor create(ProcessorOptions options, Clock clock) {
        String field = options.text("field");
        String target = options.json().text("target_field", "@timestamp");
        var timezone = new Template(options.json().text("timezone", "UTC"));
        var locale = new Template(options.json().text("locale", "en"));
        List<String> formats = options.require("formats").texts();
        DateFormat output = DateFormat.of(options.json().text("output_format", DEFAULT_OUTPUT));
        return document -> {
            String text = String.valueOf(document.get(field));
            ZoneId zone = Zones.parse(timezone.render(document));
            String language = locale.render(document).replace('_', '-');
            Locale place = language.equalsIgnoreCase("english") ? Locale.ENGLISH : Locale.forLanguageTag(language);
            Instant time = formats.stream()
                    .flatMap(format -> parse(text, format, zone, place, clock).stream())
                    .findFirst()
                    .orElseThrow(() -> RequestException.illegalArgument("unable to parse date [" + text + "]"));
            document.set(target, output.format(time, zone));
        };
    }

    private static Optional<Instant> parse(String text, String format, ZoneId zone, Locale locale, Clock clock) {
        try {
            return Optional.of(
                    switch (format) {
                        case "ISO8601" -> DateFormat.of("iso8601").parse(text, zone, false);
                        case "UNIX" -> Instant.ofEpochMilli((long) (Double.parseDouble(text) * 1000));
                        case "UNIX_MS" -> Instant.ofEpochMilli(Long.parseLong(text));
                        case "TAI64N" -> tai64n(text.startsWith("@") ? text.substring(1) : text);
                        default ->
                            isYearless(format)
                                    ? DateFormat.of("uuuu " + format.replace("||", "||uuuu "), locale)
                                            .parse(
                                                    clock.instant()
                                                                    .atZone(ZoneOffset.UTC)
                                                                    .getYear() + " " + text,
                                                    zone,
                                                    false)
                                    : DateFormat.of(format, locale).parse(text, zone, false);
                    });
        } catch (RequestException | IllegalArgumentException | IndexOutOfBoundsException | DateTimeException _) {
            return Optional.empty();
        }
    }

    private static Instant tai64n(String hex) {
        long seconds = Long.parseLong(hex.substring(1, 16), 16) - TAI_LEAP_SECONDS;
        return Instant.ofEpochSecond(seconds, Long.parseLong(hex.substring(16, 24), 16));
    }

    /** Syslog's dates have no year, and are taken to be this year's. Named formats are lower case, and those with a date all have one. */
    private static boolean isYearless(String format) {
        String letters = QUOTED.matcher(format).replaceAll("");
        return letters.chars().anyMatch(Character::isUpperCase)
                && letters.chars().noneMatch(c -> "yuY".indexOf(c) >= 0);
    }
}
