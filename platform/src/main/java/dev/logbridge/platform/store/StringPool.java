package dev.logbridge.platform.store;

import dev.logbridge.platform.clickhouse.Bytes;
import java.util.Arrays;

/** Distinct byte strings, each with a code from 0. A string is written at the end of {@link #tail} and then interned. */
public final class StringPool {
    private final Bytes bytes = new Bytes(32);
    private int[] ends = new int[4];
    private int[] hashes = new int[4];
    /** Open addressing; a cell holds a code plus one. */
    private int[] cells = new int[8];

    private int size;

    public Bytes tail() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public int start(int code) {
        return code == 0 ? 0 : ends[code - 1];
    }

    public int length(int code) {
        return ends[code] - start(code);
    }

    public int intern(char[] chars, int offset, int length) {
        discardTail();
        bytes.utf8(chars, offset, length);
        return internTail();
    }

    int intern(byte[] source, int offset, int length) {
        bytes.raw(source, offset, length);
        return internTail();
    }

    public void internAll(StringPool other) {
        for (int code = 0; code < other.size; code++) {
            intern(other.bytes.array(), other.start(code), other.length(code));
        }
    }

    /** The code of these bytes, or -1. */
    int find(byte[] source, int from, int to) {
        return cells[cellOf(hash(source, from, to), source, from, to)] - 1;
    }

    /** Drops whatever a failed write left after the last string. */
    public void discardTail() {
        bytes.truncate(start(size));
    }

    public int internTail() {
        byte[] array = bytes.array();
        int from = start(size);
        int to = bytes.size();
        int hash = hash(array, from, to);
        int cell = cellOf(hash, array, from, to);
        if (cells[cell] != 0) {
            bytes.truncate(from);
            return cells[cell] - 1;
        }
        if (size == ends.length) {
            ends = Arrays.copyOf(ends, size * 2);
            hashes = Arrays.copyOf(hashes, size * 2);
        }
        ends[size] = to;
        hashes[size] = hash;
        cells[cell] = ++size;
        if (size * 2 > cells.length) {
            rehash();
        }
        return size - 1;
    }

    /** Frees the lookup table. Nothing can be interned afterwards. */
    public void freeze() {
        hashes = new int[0];
        cells = hashes;
        ends = Arrays.copyOf(ends, size);
    }

    public long memory() {
        return bytes.array().length + 4L * (ends.length + hashes.length + cells.length);
    }

    /** The cell that holds these bytes, or the empty one where they belong. */
    private int cellOf(int hash, byte[] source, int from, int to) {
        int mask = cells.length - 1;
        int cell = hash & mask;
        for (; cells[cell] != 0; cell = (cell + 1) & mask) {
            int code = cells[cell] - 1;
            if (hashes[code] == hash && holds(code, source, from, to)) {
                break;
            }
        }
        return cell;
    }

    /** Most strings are a few words long, for which this loop beats the library's vectorised comparison. */
    private boolean holds(int code, byte[] source, int from, int to) {
        byte[] held = bytes.array();
        int start = start(code);
        int length = to - from;
        if (ends[code] - start != length) {
            return false;
        }
        if (length < Long.BYTES) {
            return lastBytes(held, start, start + length) == lastBytes(source, from, to);
        }
        long differences = Bytes.int64At(held, start + length - Long.BYTES) ^ Bytes.int64At(source, to - Long.BYTES);
        for (int i = 0; i < length - Long.BYTES; i += Long.BYTES) {
            differences |= Bytes.int64At(held, start + i) ^ Bytes.int64At(source, from + i);
        }
        return differences == 0;
    }

    /** Fewer than eight bytes as one number. */
    private static long lastBytes(byte[] array, int from, int to) {
        if (from < to && to >= Long.BYTES) {
            return Bytes.int64At(array, to - Long.BYTES) >>> (Long.SIZE - Byte.SIZE * (to - from));
        }
        long word = 0;
        for (int at = to - 1; at >= from; at--) {
            word = word << Byte.SIZE | (array[at] & 0xffL);
        }
        return word;
    }

    private void rehash() {
        cells = new int[cells.length * 4];
        int mask = cells.length - 1;
        for (int code = 0; code < size; code++) {
            int cell = hashes[code] & mask;
            while (cells[cell] != 0) {
                cell = (cell + 1) & mask;
            }
            cells[cell] = code + 1;
        }
    }

    private static int hash(byte[] array, int from, int to) {
        long hash = to - from;
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ Bytes.int64At(array, at)) * 0x9e3779b97f4a7c15L, 29);
        }
        hash ^= lastBytes(array, at, to);
        hash ^= hash >>> 29;
        return (int) ((hash * 0xbf58476d1ce4e5b9L) >>> 32);
    }
}
