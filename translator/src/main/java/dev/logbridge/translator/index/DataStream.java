package dev.logbridge.translator.index;

import java.util.List;

/** @param indices its backing indices, oldest first; the last takes the writes */
public record DataStream(String name, String timestampField, List<String> indices, long generation) {
    public DataStream {
        indices = List.copyOf(indices);
        if (indices.isEmpty()) {
            throw new IllegalArgumentException("a data stream needs an index: " + name);
        }
    }
}
