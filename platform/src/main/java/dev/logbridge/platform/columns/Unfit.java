package dev.logbridge.platform.columns;

/** Says why something cannot be kept in the cache, or answered from it. ClickHouse then answers. */
final class Unfit extends RuntimeException {
    Unfit(String reason) {
        super(reason, null, false, false);
    }
}
