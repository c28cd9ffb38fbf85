package dev.logbridge.platform.clickhouse;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing buffer that writes values as ClickHouse's binary formats want them. */
public final class Bytes {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private byte[] array;
    private int size;

    public Bytes(int capacity) {
        array = new byte[capacity];
    }

    public static long int64At(byte[] bytes, int offset) {
        return (long) LONGS.get(bytes, offset);
    }

    /** Valid until the next write. */
    public byte[] array() {
        return array;
    }

    public byte[] toArray() {
        return Arrays.copyOf(array, size);
    }

    public int size() {
        return size;
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    /** Adds room for {@code count} bytes of any content, and returns where it starts. */
    public int extend(int count) {
        int start = size;
        if (count > array.length - start) {
            array = Arrays.copyOf(array, Math.max(Math.addExact(start, count), array.length + (array.length >> 1)));
        }
        size = start + count;
        return start;
    }

    public void repeat(int value, int count) {
        int start = extend(count);
        Arrays.fill(array, start, size, (byte) value);
    }

    public void int8(int value) {
        int at = extend(1);
        array[at] = (byte) value;
    }

    public void int32(int value) {
        int at = extend(4);
        INTS.set(array, at, value);
    }

    public void int64(long value) {
        int at = extend(8);
        LONGS.set(array, at, value);
    }

    public void varint(long value) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            int8((int) rest | 0x80);
        }
        int8((int) rest);
    }

    public void raw(byte[] bytes, int offset, int length) {
        int at = extend(length);
        System.arraycopy(bytes, offset, array, at, length);
    }

    public void string(byte[] bytes, int offset, int length) {
        varint(length);
        raw(bytes, offset, length);
    }

    public void string(String value) {
        if (value.isEmpty()) {
            int8(0);
        } else {
            byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
            string(bytes, 0, bytes.length);
        }
    }

    /** Appends UTF-8 with no length before it. Half a surrogate pair becomes the replacement character. */
    public void utf8(char[] chars, int offset, int length) {
        int start = extend(length);
        byte[] target = array;
        int seen = 0;
        for (int i = 0; i < length; i++) {
            char c = chars[offset + i];
            seen |= c;
            target[start + i] = (byte) c;
        }
        if (seen >= 0x80) {
            size = start;
            var text = new StringBuilder(length);
            new String(chars, offset, length)
                    .codePoints()
                    .forEach(c -> text.appendCodePoint(Character.getType(c) == Character.SURROGATE ? 0xfffd : c));
            byte[] encoded = text.toString().getBytes(StandardCharsets.UTF_8);
            raw(encoded, 0, encoded.length);
        }
    }

    public void drainTo(OutputStream out) throws IOException {
        out.write(array, 0, size);
        size = 0;
    }
}
