package dev.logbridge.compat.generator;

import org.junit.jupiter.api.Test;

class AggregationGeneratorTest {
    @Test
    void answersRandomTreesLikeElasticsearch() {
        RandomSearches.check((dice, schema) -> new AggregationTrees(dice, schema).request(), 200);
    }
}
