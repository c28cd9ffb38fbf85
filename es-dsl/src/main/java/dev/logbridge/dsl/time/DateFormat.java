package dev.logbridge.dsl.time;

import dev.logbridge.dsl.RequestException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.WeekFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A {@code format} option: named formats and Java patterns joined by {@code ||}. Any may parse; the first prints. */
public final class DateFormat {
    public static final long NOT_A_DATE = Long.MIN_VALUE;

    private static final int MAX_CACHED = 1000;
    private static final Map<String, DateFormat> CACHE = new ConcurrentHashMap<>();
    private static final Set<String> ISO_NAMES =
            Set.of("strict_date_optional_time", "strict_date_optional_time_nanos", "date_optional_time", "iso8601");
    /** English names with ISO weeks, which is what the root locale means to Elasticsearch. */
    private static final Locale NEUTRAL = Locale.forLanguageTag("en-u-rg-dezzzz");

    public static final DateFormat DEFAULT = of("strict_date_optional_time||epoch_millis");
    public static final DateFormat DEFAULT_NANOS = of("strict_date_optional_time_nanos||epoch_millis");

    private final String pattern;
    private final Locale locale;
    private final List<Notation> notations = new ArrayList<>();
    private final boolean readsIsoFirst;

    private DateFormat(String pattern, Locale locale) {
        this.pattern = pattern;
        this.locale = locale;
        // A leading 8 asked Elasticsearch 6 for Java's patterns in place of Joda's.
        List<String> parts = List.of((pattern.startsWith("8") ? pattern.substring(1) : pattern).split("\\|\\|", -1));
        parts.forEach(part -> notations.add(notation(part)));
        readsIsoFirst = parts.stream()
                .filter(part -> !part.startsWith("epoch_"))
                .limit(1)
                .anyMatch(ISO_NAMES::contains);
    }

    public static DateFormat of(String pattern) {
        if (CACHE.size() > MAX_CACHED) {
            CACHE.clear();
        }
        return CACHE.computeIfAbsent(pattern, _ -> new DateFormat(pattern, NEUTRAL));
    }

    public static DateFormat of(String pattern, Locale locale) {
        return locale.equals(Locale.ROOT) ? of(pattern) : new DateFormat(pattern, locale);
    }

    private Notation notation(String part) {
        if (part.isBlank()) {
            throw RequestException.illegalArgument("No date pattern provided");
        }
        Notation named = NamedNotations.find(part);
        if (named != null) {
            return named;
        }
        try {
            DateTimeFormatter formatter = DateTimeFormatter.ofPattern(part, locale);
            return new CalendarNotation(formatter, formatter, WeekFields.of(locale));
        } catch (IllegalArgumentException e) {
            throw RequestException.illegalArgument("Invalid format: [" + pattern + "]: " + e.getMessage());
        } catch (ClassCastException _) {
            // The JDK fails so on a padded number that another number follows, such as "pHm".
            throw RequestException.illegalArgument("Invalid format: [" + pattern + "]");
        }
    }

    public String pattern() {
        return pattern;
    }

    /** Milliseconds since the epoch, or {@link #NOT_A_DATE}. */
    public long parseMillis(char[] text, int offset, int length) {
        return parseUnits(text, offset, length, 1000);
    }

    /** Nanoseconds since the epoch, or {@link #NOT_A_DATE}, also for a date that does not fit. */
    public long parseNanos(char[] text, int offset, int length) {
        return parseUnits(text, offset, length, 1_000_000_000);
    }

    private long parseUnits(char[] text, int offset, int length, int perSecond) {
        long quick = readsIsoFirst ? IsoTimestamps.parse(text, offset, length, perSecond) : IsoTimestamps.OTHER;
        if (quick != IsoTimestamps.OTHER) {
            return quick;
        }
        Instant time = tryParse(new String(text, offset, length));
        if (time == null) {
            return NOT_A_DATE;
        }
        try {
            long whole = Math.multiplyExact(time.getEpochSecond(), perSecond);
            return Math.addExact(whole, time.getNano() / (1_000_000_000 / perSecond));
        } catch (ArithmeticException _) {
            return NOT_A_DATE;
        }
    }

    public @Nullable Instant tryParse(String text) {
        return tryParse(text, ZoneOffset.UTC, false);
    }

    /**
     * @param zone for a date that names none; null is UTC
     * @param roundUp the parts of the time of day that are left out take their last value and not their first
     */
    public Instant parse(String text, @Nullable ZoneId zone, boolean roundUp) {
        if (text.isEmpty()) {
            throw DateMath.invalid("cannot parse empty date");
        }
        Instant time = tryParse(text, zone == null ? ZoneOffset.UTC : zone, roundUp);
        if (time == null) {
            String problem = "failed to parse date field [" + text + "] with format [" + pattern + "]";
            throw DateMath.invalid(problem + ": [" + problem + "]").causedBy(RequestException.illegalArgument(problem));
        }
        return time;
    }

    private @Nullable Instant tryParse(String text, ZoneId zone, boolean roundUp) {
        for (Notation notation : notations) {
            Instant time = notation.parse(text, zone, roundUp);
            if (time != null) {
                return time;
            }
        }
        return null;
    }

    public String format(long millis, ZoneId zone) {
        return format(Instant.ofEpochMilli(millis), zone);
    }

    public String format(Instant time, ZoneId zone) {
        try {
            return notations.getFirst().format(time, zone);
        } catch (DateTimeException e) {
            throw RequestException.illegalArgument(
                    "cannot print [" + time + "] as [" + pattern + "]: " + e.getMessage());
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DateFormat that && pattern.equals(that.pattern) && locale.equals(that.locale);
    }

    @Override
    public int hashCode() {
        return pattern.hashCode();
    }

    @Override
    public String toString() {
        return pattern;
    }
}
