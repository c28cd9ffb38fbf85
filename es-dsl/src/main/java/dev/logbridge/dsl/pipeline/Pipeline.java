package dev.logbridge.dsl.pipeline;

import dev.logbridge.dsl.script.Script;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one pipeline aggregation computes. */
public sealed interface Pipeline {
    /** Every path that it reads. */
    List<BucketsPath> paths();

    enum GapPolicy {
        SKIP,
        INSERT_ZEROS
    }

    /** One value of each bucket, and the pattern for printing what is made of it. */
    record Input(BucketsPath path, GapPolicy gaps, @Nullable String format) {}

    /** Adds a value to the buckets of its parent, from the values of all of them in order. */
    record Series(Input input, SeriesFunction function) implements Pipeline {
        @Override
        public List<BucketsPath> paths() {
            return List.of(input.path());
        }
    }

    /** Sums up the buckets of a sibling. */
    record Sibling(Input input, Summary summary) implements Pipeline {
        @Override
        public List<BucketsPath> paths() {
            return List.of(input.path());
        }
    }

    /** {@code bucket_script}, or {@code bucket_selector} if it selects. */
    record Scripted(
            Map<String, BucketsPath> variables,
            Script script,
            GapPolicy gaps,
            @Nullable String format,
            boolean selects) implements Pipeline {
        public Scripted {
            variables = Collections.unmodifiableMap(new LinkedHashMap<>(variables));
        }

        @Override
        public List<BucketsPath> paths() {
            return List.copyOf(variables.values());
        }
    }

    record BucketSort(List<Order> orders, int from, int size, GapPolicy gaps) implements Pipeline {
        public BucketSort {
            orders = List.copyOf(orders);
        }

        public record Order(BucketsPath path, boolean descending) {}

        @Override
        public List<BucketsPath> paths() {
            return orders.stream().map(Order::path).toList();
        }
    }
}
