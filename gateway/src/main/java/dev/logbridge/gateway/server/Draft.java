package dev.logbridge.gateway.server;

import dev.logbridge.dsl.Limit;
import java.io.OutputStream;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The first writing of a reply that may be streamed. A small one is kept. A large one is only measured, so that whatever
 * is wrong with it is known while the status can still say so.
 */
final class Draft extends OutputStream {
    /** Above what dashboards ask for, which are then written once. */
    private static final int LARGEST_KEPT = 4 << 20;

    private @Nullable Bytes kept = new Bytes(true);
    private long size;

    Optional<Bytes> kept() {
        return Optional.ofNullable(kept);
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        size += length;
        Limit.REPLY_BYTES.check(size);
        if (kept != null && size <= LARGEST_KEPT) {
            kept.write(bytes, offset, length);
        } else {
            kept = null;
        }
    }
}
