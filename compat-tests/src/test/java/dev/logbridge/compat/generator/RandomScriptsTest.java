package dev.logbridge.compat.generator;

import org.junit.jupiter.api.Test;

class RandomScriptsTest {
    @Test
    void scriptsGiveElasticsearchsValues() {
        RandomSearches.check(new ScriptGenerator(), 40);
    }

    @Test
    void highlightsAreElasticsearchs() {
        RandomSearches.check(new HighlightGenerator(), 60);
    }
}
