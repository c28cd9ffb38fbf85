package dev.logbridge.platform.columns;

import dev.logbridge.platform.clickhouse.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** Distinct byte strings outside the heap, each with a code from 0. One thread at a time adds or finds. */
final class ByteStrings {
    private static final int FIRST_CAPACITY = 64;

    private final CRC32C checksum = new CRC32C();
    private ByteBuffer bytes = buffer(FIRST_CAPACITY);
    private ByteBuffer ends = buffer(FIRST_CAPACITY);

    /** Open addressing; a cell holds a code plus one. */
    private ByteBuffer cells = buffer(FIRST_CAPACITY);

    private int size;

    /** The strings so far. Adding more does not change them, so other threads may read it meanwhile. */
    record Contents(ByteBuffer bytes, ByteBuffer ends, int size) {
        int start(int code) {
            return code == 0 ? 0 : end(code - 1);
        }

        int end(int code) {
            return ends.getInt(code * Integer.BYTES);
        }

        byte[] get(int code) {
            byte[] string = new byte[end(code) - start(code)];
            bytes.get(start(code), string);
            return string;
        }

        /** Whether these bytes lie at an offset, before an end. */
        boolean holds(int offset, int end, byte[] sought, int length) {
            if (end - offset < length) {
                return false;
            }
            for (int i = 0; i < length; i++) {
                if (bytes.get(offset + i) != sought[i]) {
                    return false;
                }
            }
            return true;
        }
    }

    Contents contents() {
        return new Contents(bytes, ends, size);
    }

    int size() {
        return size;
    }

    long memory() {
        return (long) bytes.capacity() + ends.capacity() + cells.capacity();
    }

    /** The code of these bytes, or -1. */
    int find(Bytes string) {
        return cells.getInt(cellOf(string.array(), string.size())) - 1;
    }

    int intern(Bytes string) {
        int cell = cellOf(string.array(), string.size());
        if (cells.getInt(cell) != 0) {
            return cells.getInt(cell) - 1;
        }
        bytes = withRoom(bytes, string.size()).put(string.array(), 0, string.size());
        ends = withRoom(ends, Integer.BYTES).putInt(bytes.position());
        cells.putInt(cell, ++size);
        if (2 * size * Integer.BYTES > cells.capacity()) {
            rehash();
        }
        return size - 1;
    }

    /** The offset of the cell that holds these bytes, or of the empty one where they belong. */
    private int cellOf(byte[] string, int length) {
        Contents held = contents();
        int cell = home(string, length);
        for (int code; (code = cells.getInt(cell) - 1) >= 0; cell = next(cell)) {
            int start = held.start(code);
            if (held.end(code) - start == length && held.holds(start, start + length, string, length)) {
                break;
            }
        }
        return cell;
    }

    private void rehash() {
        Contents held = contents();
        cells = buffer(2 * cells.capacity());
        for (int code = 0; code < size; code++) {
            byte[] string = held.get(code);
            int cell = home(string, string.length);
            while (cells.getInt(cell) != 0) {
                cell = next(cell);
            }
            cells.putInt(cell, code + 1);
        }
    }

    private int home(byte[] string, int length) {
        checksum.reset();
        checksum.update(string, 0, length);
        // A checksum is linear, and would send strings that count upward to a few clusters.
        return (int) (checksum.getValue() * 0x9e3779b97f4a7c15L >>> Integer.SIZE) * Integer.BYTES
                & cells.capacity() - 1;
    }

    private int next(int cell) {
        return cell + Integer.BYTES & cells.capacity() - 1;
    }

    private static ByteBuffer withRoom(ByteBuffer old, int more) {
        return old.remaining() >= more
                ? old
                : buffer(Math.max(old.position() + more, old.capacity() + old.capacity() / 2))
                        .put(old.slice(0, old.position()));
    }

    private static ByteBuffer buffer(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }
}
