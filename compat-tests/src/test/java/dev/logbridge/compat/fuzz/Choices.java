package dev.logbridge.compat.fuzz;

import java.nio.charset.StandardCharsets;
import java.util.List;

/** Reads a fuzzer's bytes as decisions. Past their end, every decision is the first. */
final class Choices {
    private final byte[] bytes;
    private int next;

    Choices(byte[] bytes) {
        this.bytes = bytes;
    }

    boolean remain() {
        return next < bytes.length;
    }

    int below(int bound) {
        int value = 0;
        for (int range = 1; range < bound && remain(); range <<= Byte.SIZE) {
            value = value << Byte.SIZE | bytes[next++] & 0xff;
        }
        return value % bound;
    }

    <T> T pick(List<T> options) {
        return options.get(below(options.size()));
    }

    String text() {
        int length = Math.min(below(16), bytes.length - next);
        next += length;
        return new String(bytes, next - length, length, StandardCharsets.UTF_8);
    }
}
