package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import io.netty.buffer.ByteBuf;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;

/**
 * A request body, charged to the budget. When its length is announced it is copied once, from the socket's buffers
 * into the array that the handler gets. One thread owns it at a time.
 */
final class Body implements AutoCloseable {
    private static final byte[] EMPTY = new byte[0];
    private static final int MAX_DEFLATE_RATIO = 1032;

    private final BodyBudget budget;
    private byte[] bytes = EMPTY;
    private int length;

    Body(BodyBudget budget) {
        this.budget = budget;
    }

    /** Wraps plain bytes that their owner has already charged to the budget. */
    static Body of(byte[] plain) {
        var body = new Body(new BodyBudget(Integer.MAX_VALUE, Long.MAX_VALUE));
        body.bytes = plain;
        body.length = plain.length;
        return body;
    }

    void expect(long size) {
        budget.checkSize(size);
        if (size > bytes.length) {
            resize((int) size);
        }
    }

    void append(ByteBuf chunk) {
        int size = chunk.readableBytes();
        makeRoom(size);
        chunk.getBytes(chunk.readerIndex(), bytes, length, size);
        length += size;
    }

    /** The whole body, with its content encoding undone. */
    byte[] decode(String encoding) {
        String name = encoding.strip().toLowerCase(Locale.ROOT);
        if (length > 0 && !name.isEmpty() && !name.equals("identity")) {
            inflate(name);
        }
        if (length < bytes.length) {
            resize(length);
        }
        return bytes;
    }

    private void inflate(String encoding) {
        try (var compressed = new Body(budget)) {
            compressed.bytes = bytes;
            compressed.length = length;
            bytes = EMPTY;
            length = 0;
            var raw = new ByteArrayInputStream(compressed.bytes, 0, compressed.length);
            try (InputStream plain = switch (encoding) {
                case "gzip", "x-gzip" -> new GZIPInputStream(raw, 1 << 16);
                case "deflate", "x-deflate" -> new InflaterInputStream(raw);
                default -> throw RequestException.unsupported("the content encoding [" + encoding + "]");
            }) {
                if (plain instanceof GZIPInputStream) {
                    expect(Math.min(compressed.gzipSizeHint(), budget.bodyLimit()));
                }
                readAll(plain);
            }
        } catch (IOException e) {
            throw new RequestException(
                    400, "parse_exception", "the request body is not valid " + encoding + ": " + e.getMessage());
        }
    }

    /** A gzip stream ends with its plain size. It is only trusted as a first guess. */
    private long gzipSizeHint() {
        int stated = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(length - Integer.BYTES);
        return Math.min(Integer.toUnsignedLong(stated), (long) length * MAX_DEFLATE_RATIO);
    }

    private void readAll(InputStream in) throws IOException {
        while (true) {
            length += in.readNBytes(bytes, length, bytes.length - length);
            int next = in.read();
            if (next < 0) {
                return;
            }
            makeRoom(1);
            bytes[length++] = (byte) next;
        }
    }

    private void makeRoom(int more) {
        long needed = (long) length + more;
        if (needed > bytes.length) {
            budget.checkSize(needed);
            resize(Math.clamp(Math.max(2L * bytes.length, 4096), (int) needed, budget.bodyLimit()));
        }
    }

    private void resize(int capacity) {
        budget.resize(bytes.length, capacity);
        try {
            bytes = Arrays.copyOf(bytes, capacity);
        } catch (OutOfMemoryError e) {
            budget.resize(capacity, bytes.length);
            throw e;
        }
    }

    @Override
    public void close() {
        budget.resize(bytes.length, 0);
        bytes = EMPTY;
        length = 0;
    }
}
