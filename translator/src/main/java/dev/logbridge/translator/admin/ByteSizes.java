package dev.logbridge.translator.admin;

import java.util.List;

/** Sizes as Elasticsearch prints them for people. */
public final class ByteSizes {
    /** Each is 1,024 times the one before. */
    public static final List<String> UNITS = List.of("b", "kb", "mb", "gb", "tb", "pb");

    private ByteSizes() {}

    public static String readable(long bytes) {
        int scale = Math.clamp((63 - Long.numberOfLeadingZeros(bytes)) / 10, 0, UNITS.size() - 1);
        long tenths = (long) (bytes * 10.0 / (1L << (10 * scale)));
        return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10) + UNITS.get(scale);
    }
}
