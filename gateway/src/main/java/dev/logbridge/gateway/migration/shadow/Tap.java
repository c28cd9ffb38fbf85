package dev.logbridge.gateway.migration.shadow;

import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Consumer;

/** Keeps what is read from a stream, and hands it over when the stream is closed. */
final class Tap extends FilterInputStream {
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final int limit;
    private final Consumer<Optional<byte[]>> onClose;
    private boolean overflowed;
    private boolean ended;
    private boolean closed;

    /** @param onClose gets nothing if the stream was too long, or was not read to its end */
    Tap(InputStream in, int limit, Consumer<Optional<byte[]>> onClose) {
        super(in);
        this.limit = limit;
        this.onClose = onClose;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = in.read(buffer, offset, length);
        ended |= count < 0;
        overflowed |= kept.size() + count > limit;
        if (count > 0 && !overflowed) {
            kept.write(buffer, offset, count);
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
        if (!closed) {
            closed = true;
            onClose.accept(ended && !overflowed ? Optional.of(kept.toByteArray()) : Optional.empty());
        }
    }
}
