package dev.logbridge.dsl.aggregation;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The width of a date histogram's buckets. */
public sealed interface DateInterval {
    record Fixed(long millis) implements DateInterval {}

    enum Calendar implements DateInterval {
        SECOND("1s", 1_000L),
        MINUTE("1m", 60_000L),
        HOUR("1h", 3_600_000L),
        DAY("1d", 86_400_000L),
        WEEK("1w", 7 * 86_400_000L),
        MONTH("1M", 30 * 86_400_000L),
        QUARTER("1q", 90 * 86_400_000L),
        YEAR("1y", 365 * 86_400_000L);

        private final String abbreviation;
        private final long millis;

        Calendar(String abbreviation, long millis) {
            this.abbreviation = abbreviation;
            this.millis = millis;
        }

        static Optional<Calendar> named(String name) {
            return Arrays.stream(values())
                    .filter(unit -> unit.abbreviation.equals(name)
                            || unit.name().toLowerCase(Locale.ROOT).equals(name))
                    .findFirst();
        }

        @Override
        public long millis() {
            return millis;
        }

        @Override
        public int months() {
            return switch (this) {
                case MONTH -> 1;
                case QUARTER -> 3;
                case YEAR -> 12;
                default -> 0;
            };
        }

        public String symbol() {
            return abbreviation.substring(1);
        }
    }

    /** The usual length, which is only a rough one for months and longer units. */
    long millis();

    /** The length in months, or 0 if it is not made of months. */
    default int months() {
        return 0;
    }
}
