package dev.logbridge.dsl.time;

import java.time.Month;
import java.time.Year;

/** Reads {@code 2024-03-10T08:15:30[.fraction][Z|+01:00]} without allocating, since ingest does so for every log. */
final class IsoTimestamps {
    /** The text has another form, and may still be a date. */
    static final long OTHER = Long.MIN_VALUE;

    private static final int SECONDS_END = 19;
    private static final int DAYS_FROM_MARCH_OF_YEAR_0_TO_EPOCH = 719_468;

    private IsoTimestamps() {}

    /** @param unitsPerSecond 1,000 or 1,000,000,000 */
    static long parse(char[] text, int start, int length, int unitsPerSecond) {
        if (length < SECONDS_END
                || text[start + 4] != '-'
                || text[start + 7] != '-'
                || text[start + 10] != 'T'
                || text[start + 13] != ':'
                || text[start + 16] != ':') {
            return OTHER;
        }
        int century = pair(text, start, 99);
        int yearOfCentury = pair(text, start + 2, 99);
        int month = pair(text, start + 5, 12);
        int day = pair(text, start + 8, 31);
        int hour = pair(text, start + 11, 23);
        int minute = pair(text, start + 14, 59);
        int second = pair(text, start + 17, 59);
        int year = century * 100 + yearOfCentury;
        // These years fit a long even as nanoseconds.
        if ((yearOfCentury | hour | minute | second) < 0 || year < 1700 || year > 2200 || month < 1 || day < 1) {
            return OTHER;
        }
        if (day > Month.of(month).length(Year.isLeap(year))) {
            return OTHER;
        }
        int end = start + length;
        int at = start + SECONDS_END;
        int fraction = 0;
        if (at < end && text[at] == '.') {
            int first = ++at;
            for (int weight = unitsPerSecond / 10; at < end && isDigit(text[at]); weight /= 10) {
                fraction += (text[at++] - '0') * weight;
            }
            if (at == first || at - first > 9) {
                return OTHER;
            }
        }
        long offset = offsetSeconds(text, at, end - at);
        if (offset == OTHER) {
            return OTHER;
        }
        long seconds = epochDay(year, month, day) * 86_400 + hour * 3600 + minute * 60 + second - offset;
        return seconds * unitsPerSecond + fraction;
    }

    private static long offsetSeconds(char[] text, int at, int length) {
        if (length == 0 || (length == 1 && text[at] == 'Z')) {
            return 0;
        }
        boolean shaped = length == 5 || (length == 6 && text[at + 3] == ':');
        if (!shaped || (text[at] != '+' && text[at] != '-')) {
            return OTHER;
        }
        int hours = pair(text, at + 1, 17);
        int minutes = pair(text, at + length - 2, 59);
        return (hours | minutes) < 0 ? OTHER : (text[at] == '+' ? 1 : -1) * (hours * 3600L + minutes * 60L);
    }

    /** Counts years from March, so that a leap day comes last. */
    private static long epochDay(int year, int month, int day) {
        int years = month > 2 ? year : year - 1;
        int dayOfYear = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
        return years * 365L + years / 4 - years / 100 + years / 400 + dayOfYear - DAYS_FROM_MARCH_OF_YEAR_0_TO_EPOCH;
    }

    /** Two digits, or -1. */
    private static int pair(char[] text, int at, int max) {
        int value = (text[at] - '0') * 10 + text[at + 1] - '0';
        return isDigit(text[at]) && isDigit(text[at + 1]) && value <= max ? value : -1;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
