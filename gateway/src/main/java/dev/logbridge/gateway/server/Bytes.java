package dev.logbridge.gateway.server;

import dev.logbridge.dsl.Limit;
import dev.logbridge.platform.tenant.Headroom;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;

/** The buffer of a reply, which can be read without copying it. One thread writes it. */
final class Bytes extends ByteArrayOutputStream {
    private static final int LARGEST_STEP = 64 << 20;

    private final boolean refusable;

    /** @param refusable whether the reply may be given up if it grows too large */
    Bytes(boolean refusable) {
        super(1024);
        this.refusable = refusable;
    }

    /** For another form of the same reply. */
    Bytes another() {
        return new Bytes(refusable);
    }

    /** Valid up to {@link #size}. */
    byte[] array() {
        return buf;
    }

    @Override
    public void write(int oneByte) {
        makeRoom(1);
        buf[count++] = (byte) oneByte;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        makeRoom(length);
        System.arraycopy(bytes, offset, buf, count, length);
        count += length;
    }

    private void makeRoom(int more) {
        long needed = (long) count + more;
        if (needed > buf.length) {
            int capacity = Math.toIntExact(Math.max(needed, buf.length + Math.min(buf.length, LARGEST_STEP)));
            if (refusable) {
                Limit.REPLY_BYTES.check(needed);
                capacity = Math.min(capacity, Limit.REPLY_BYTES.most());
                Headroom.require(capacity);
            }
            buf = Arrays.copyOf(buf, capacity);
        }
    }
}
