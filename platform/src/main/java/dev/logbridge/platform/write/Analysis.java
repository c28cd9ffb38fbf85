package dev.logbridge.platform.write;

/** Splits text into tokens. It is called on the thread that called the indexer. */
public interface Analysis {
    /** Returns how many positions were skipped after the last token. */
    int analyse(char[] chars, int offset, int length, TokenConsumer tokens);

    /** Empty positions between two values of a field, which keep a phrase from spanning them. */
    int positionGap();

    @FunctionalInterface
    interface TokenConsumer {
        /** @param positionIncrement 1 for the next position, 0 for the same one, more after removed words */
        void accept(char[] token, int length, int positionIncrement);
    }
}
