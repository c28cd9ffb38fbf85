package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.RequestException;
import java.time.Duration;
import java.util.function.Function;

/** Text that stops a regular expression which has read it for too long, so that one log cannot stall ingest. */
final class BoundedText implements CharSequence {
    static final Duration LIMIT = Duration.ofSeconds(1);

    private static final int READS_BETWEEN_CHECKS = 1 << 16;

    private final String text;
    private final long start = System.nanoTime();
    private int reads;

    private BoundedText(String text) {
        this.text = text;
    }

    static <T> T match(String text, Function<CharSequence, T> matching) {
        try {
            return matching.apply(new BoundedText(text));
        } catch (StackOverflowError _) {
            throw RequestException.illegalArgument("the pattern repeats a group too often for this text");
        }
    }

    @Override
    public char charAt(int index) {
        if (++reads % READS_BETWEEN_CHECKS == 0 && System.nanoTime() - start > LIMIT.toNanos()) {
            throw RequestException.illegalArgument(
                    "pattern matching was interrupted after [" + LIMIT.toMillis() + "] ms");
        }
        return text.charAt(index);
    }

    @Override
    public int length() {
        return text.length();
    }

    @Override
    public CharSequence subSequence(int from, int to) {
        return text.substring(from, to);
    }

    @Override
    public String toString() {
        return text;
    }
}
