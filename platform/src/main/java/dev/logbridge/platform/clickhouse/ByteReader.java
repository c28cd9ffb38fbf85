package dev.logbridge.platform.clickhouse;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Reads what {@link Bytes} and ClickHouse's binary formats write. */
public final class ByteReader {
    private final ByteBuffer buffer;

    public ByteReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public ByteReader(byte[] bytes, int offset, int length) {
        buffer = ByteBuffer.wrap(bytes, offset, length).order(ByteOrder.LITTLE_ENDIAN);
    }

    public boolean hasMore() {
        return buffer.hasRemaining();
    }

    public int int8() {
        return buffer.get();
    }

    public int int16() {
        return buffer.getShort();
    }

    public int int32() {
        return buffer.getInt();
    }

    public long int64() {
        return buffer.getLong();
    }

    public long varint() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = buffer.get();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    public byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        buffer.get(bytes);
        return bytes;
    }

    public void copyTo(Bytes out, int length) {
        int at = out.extend(length);
        buffer.get(out.array(), at, length);
    }

    public byte[] rest() {
        return bytes(buffer.remaining());
    }

    public String string() {
        int length = (int) varint();
        int start = buffer.position();
        buffer.position(start + length);
        return length == 0 ? "" : new String(buffer.array(), start, length, StandardCharsets.UTF_8);
    }
}
