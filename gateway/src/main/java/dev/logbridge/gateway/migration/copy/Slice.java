package dev.logbridge.gateway.migration.copy;

import com.fasterxml.jackson.databind.node.TextNode;
import java.time.Instant;
import java.util.List;

/**
 * The logs of a span of time, in milliseconds, without its end. The first slice also holds the logs that are earlier or
 * have no time, and the last holds those that are later, so that slices together always hold every log.
 */
public record Slice(String field, long from, long to, boolean first, boolean last) {
    public static final String ALL = "{\"match_all\":{}}";

    static final Slice EVERYTHING = new Slice("", 0, 1, true, true);

    boolean divisible() {
        return to - from > 1;
    }

    List<Slice> halves() {
        long middle = from + (to - from) / 2;
        return List.of(new Slice(field, from, middle, first, false), new Slice(field, middle, to, false, last));
    }

    Slice startingAt(long time) {
        return time == Progress.START || field.isEmpty()
                ? this
                : new Slice(field, time, Math.max(to, time + 1), false, last);
    }

    String query() {
        if (first && last) {
            return ALL;
        }
        if (first) {
            return "{\"bool\":{\"must_not\":" + range("\"gte\":" + to) + "}}";
        }
        return range("\"gte\":" + from + (last ? "" : ",\"lt\":" + to));
    }

    private String range(String bounds) {
        return "{\"range\":{" + TextNode.valueOf(field) + ":{" + bounds + ",\"format\":\"epoch_millis\"}}}";
    }

    @Override
    public String toString() {
        return (first ? "the start" : Instant.ofEpochMilli(from)) + " to "
                + (last ? "the end" : Instant.ofEpochMilli(to));
    }
}
