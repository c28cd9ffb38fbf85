package dev.logbridge.translator.pipeline;

import java.util.List;
import java.util.function.BiConsumer;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Metric;

/** A pipeline that gives some of its parent's buckets a new value. */
interface Stage {
    /** @param results takes the index of a bucket and its value */
    void run(List<Bucket> buckets, BiConsumer<Integer, Metric> results);
}
