package dev.logbridge.platform.query;

import dev.logbridge.platform.Value;
import java.util.List;

/** One row of a grouped query: a key per {@link Step.GroupBy} and a result per calculation. */
public record Group(List<Value> keys, List<Value> results) {
    /** Reads the answer to {@link GroupedQuery#count}. */
    public static long total(List<Group> answer) {
        return answer.isEmpty() ? 0 : answer.getFirst().results().getFirst().asLong();
    }
}
