package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Scalar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@code include} and {@code exclude} of a terms aggregation. */
public record TermFilter(@Nullable Rule include, @Nullable Rule exclude) {
    public sealed interface Rule {}

    public record Listed(List<Scalar> terms) implements Rule {
        public Listed {
            terms = List.copyOf(terms);
        }
    }

    /** @param pattern in Lucene's syntax */
    public record Regexp(String pattern) implements Rule {}

    public record Partition(int index, int count) implements Rule {}

    static TermFilter parse(JsonObject body) {
        Rule include = body.get("include")
                .map(value -> value.isObject() ? Options.read(value, TermFilter::partition) : rule(value))
                .orElse(null);
        Rule exclude = body.get("exclude").map(TermFilter::rule).orElse(null);
        if (include instanceof Partition && exclude != null) {
            throw body.value().invalid("Cannot specify any excludes when using a partition-based include");
        }
        return new TermFilter(include, exclude);
    }

    private static Rule rule(JsonValue value) {
        return value.isArray()
                ? new Listed(value.array().stream().map(JsonValue::scalar).toList())
                : new Regexp(value.text());
    }

    private static Rule partition(JsonObject body) {
        int count = body.require("num_partitions").intValue();
        int index = body.require("partition").intValue();
        if (index < 0 || index >= count) {
            throw body.value().invalid("Partition must be >=0 and < numPartition which is " + count);
        }
        return new Partition(index, count);
    }
}
