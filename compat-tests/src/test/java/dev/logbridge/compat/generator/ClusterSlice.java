package dev.logbridge.compat.generator;

import dev.logbridge.compat.support.Comparison;

/** A few searches of each generator, on an index that spans two shards. */
public final class ClusterSlice {
    private ClusterSlice() {}

    public static void check(Comparison servers) {
        RequestGenerator aggregations = (dice, schema) -> new AggregationTrees(dice, schema).request();
        RequestGenerator[] generators = {aggregations, aggregations, new HitGenerator(), QueryGeneratorTest::request};
        int[] asked = {0};
        RandomSearches.checkOnShards(
                servers, (dice, schema) -> generators[asked[0]++ % generators.length].request(dice, schema), 100);
    }
}
