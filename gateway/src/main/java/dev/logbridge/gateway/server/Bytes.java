package dev.logbridge.gateway.server;

import java.io.ByteArrayOutputStream;

/** A buffer that can be read without copying it. */
final class Bytes extends ByteArrayOutputStream {
    Bytes() {
        super(1024);
    }

    /** Valid up to {@link #size}. */
    byte[] array() {
        return buf;
    }
}
