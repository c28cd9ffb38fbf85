package dev.logbridge.gateway.capnp;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.capnproto.BufferedInputStream;

/** The bytes of one packed message. At their end it fails, where the library's own stream would wait for ever. */
record PackedInput(ByteBuffer bytes) implements BufferedInputStream {
    @Override
    public ByteBuffer getReadBuffer() throws IOException {
        if (!bytes.hasRemaining()) {
            throw cutShort();
        }
        return bytes;
    }

    /** It is only called for what the buffer lacks. */
    @Override
    public int read(ByteBuffer into) throws IOException {
        throw cutShort();
    }

    private static IOException cutShort() {
        return new IOException("it is cut short");
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
