package dev.logbridge.platform.write;

/** A log's bytes, which are stored and returned unchanged. */
public record Source(byte[] bytes, int offset, int length) {
    public static Source of(byte[] bytes) {
        return new Source(bytes, 0, bytes.length);
    }
}
