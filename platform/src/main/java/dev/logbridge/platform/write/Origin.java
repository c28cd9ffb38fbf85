package dev.logbridge.platform.write;

/** A log's place in a stream that may deliver it again, such as a Kafka partition. Each place is stored once. */
public record Origin(Stream stream, long position) {
    public Origin {
        if (position < 0 || position == Long.MAX_VALUE) {
            throw new IllegalArgumentException("a position must be from 0 to 2^63 - 2, not " + position);
        }
    }

    /**
     * The sender has dealt with every position from {@code settledFrom} and below {@code settledUntil}. That closes the
     * gaps left by those it did not store, so that a stream is remembered as one range.
     */
    public record Stream(String name, long settledFrom, long settledUntil) {
        public Stream {
            if (name.isEmpty() || name.chars().anyMatch(Character::isISOControl)) {
                throw new IllegalArgumentException("a stream needs a name without control characters");
            }
            if (settledFrom < 0 || settledUntil < settledFrom) {
                throw new IllegalArgumentException("no such range: from " + settledFrom + " until " + settledUntil);
            }
        }
    }
}
