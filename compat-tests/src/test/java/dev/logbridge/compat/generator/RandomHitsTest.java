package dev.logbridge.compat.generator;

import org.junit.jupiter.api.Test;

class RandomHitsTest {
    @Test
    void sortsPagesAndFieldsMatchElasticsearch() {
        RandomSearches.check(new HitGenerator(), 200);
    }
}
