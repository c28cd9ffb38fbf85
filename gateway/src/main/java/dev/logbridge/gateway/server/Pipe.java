package dev.logbridge.gateway.server;

import dev.logbridge.translator.access.Clearance;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads what a writer writes. The writer gets a virtual thread at the first read, and stays a few chunks ahead at most.
 * If it fails, reading throws and never finds an end. One thread reads.
 */
final class Pipe extends InputStream {
    private static final Logger LOG = LoggerFactory.getLogger(Pipe.class);
    private static final int CHUNK = 64 << 10;
    private static final ByteBuffer END = ByteBuffer.allocate(0);

    /** Once it has been cleared, it has room for the chunk that the writer was putting, and for the end. */
    private final BlockingQueue<ByteBuffer> chunks = new ArrayBlockingQueue<>(2);

    private final Clearance clearance = Clearance.current();
    private final Writer writer;
    private @Nullable ByteBuffer current;
    private boolean ended;
    private volatile boolean complete;
    private volatile boolean closed;

    @FunctionalInterface
    interface Writer {
        void writeTo(OutputStream out) throws IOException;
    }

    /** The writer runs under the clearance that holds now. */
    Pipe(Writer writer) {
        this.writer = writer;
    }

    @Override
    public int read() throws IOException {
        ByteBuffer chunk = unread();
        return ended ? -1 : Byte.toUnsignedInt(chunk.get());
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        ByteBuffer chunk = unread();
        if (ended) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(target, offset, count);
        return count;
    }

    private ByteBuffer unread() throws IOException {
        if (closed) {
            throw new IOException("the reply has been closed");
        }
        if (current == null) {
            current = END;
            Thread.startVirtualThread(this::fill);
        }
        if (!current.hasRemaining() && !ended) {
            try {
                current = chunks.take();
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException();
            }
            ended = !current.hasRemaining();
        }
        if (ended && !complete) {
            throw new IOException("the reply broke off");
        }
        return current;
    }

    private void fill() {
        try {
            complete = clearance.run(this::write);
        } catch (RuntimeException | Error e) {
            LOG.warn("A reply broke off", e);
        } finally {
            put(END);
        }
    }

    private boolean write() {
        try {
            var out = new BufferedOutputStream(new Inlet(), CHUNK);
            writer.writeTo(out);
            out.flush();
            return true;
        } catch (IOException e) {
            if (!closed) {
                LOG.warn("A reply broke off", e);
            }
            return false;
        }
    }

    private void put(ByteBuffer chunk) {
        try {
            chunks.put(chunk);
        } catch (InterruptedException e) {
            throw new IllegalStateException("nothing else knows the writer's thread", e);
        }
    }

    /** Stops the writer at its next chunk. */
    @Override
    public void close() {
        closed = true;
        chunks.clear();
    }

    private final class Inlet extends OutputStream {
        @Override
        public void write(int oneByte) throws IOException {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            int end = offset + length;
            for (int at = offset; at < end; at += CHUNK) {
                if (closed) {
                    throw new IOException("nobody reads the reply");
                }
                put(ByteBuffer.wrap(Arrays.copyOfRange(bytes, at, Math.min(at + CHUNK, end))));
            }
        }
    }
}
