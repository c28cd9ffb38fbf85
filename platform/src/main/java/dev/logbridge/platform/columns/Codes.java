package dev.logbridge.platform.columns;

import org.jspecify.annotations.Nullable;

/**
 * Some codes, in the form that rows are tested against.
 *
 * @param passes 1 for each code from the least on that is among them, or null if all up to the greatest are
 */
record Codes(int least, int greatest, byte @Nullable [] passes) {
    /** @param codes ascending */
    static Codes of(int[] codes) {
        if (codes.length == 0) {
            return new Codes(0, -1, null);
        }
        int least = codes[0];
        int greatest = codes[codes.length - 1];
        if (greatest - least + 1 == codes.length) {
            return new Codes(least, greatest, null);
        }
        byte[] passes = new byte[greatest - least + 1];
        for (int code : codes) {
            passes[code - least] = 1;
        }
        return new Codes(least, greatest, passes);
    }
}
