package dev.logbridge.gateway.importer;

/** Takes what a reader finds in a file. */
interface Sink {
    /** @param lines a bulk action and its source, each ending with a line break */
    void action(long line, String lines);

    void bad(long line, String problem);

    /** "create" is the one action that both indices and data streams take. */
    default void log(long line, String json) {
        action(line, "{\"create\":{}}\n" + json + "\n");
    }
}
