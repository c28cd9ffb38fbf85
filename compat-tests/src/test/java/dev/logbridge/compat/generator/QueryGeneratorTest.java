package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;

class QueryGeneratorTest {
    @Test
    void findsWhatElasticsearchFinds() {
        RandomSearches.check(QueryGeneratorTest::request, 300);
    }

    static ObjectNode request(Dice dice, Schema schema) {
        ObjectNode request = Dice.object().put("size", 100).put("_source", false);
        request.putArray("sort").add(Schema.SEQUENCE);
        return request.set("query", new Queries(dice, schema).query());
    }
}
