package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.region.Reach;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** A reply's {@code _shards}. Each index counts as the number of shards that its settings declare. */
record Shards(int total, Map<Index, RequestException> failures, Reach reach) {
    Shards(int total, Map<Index, RequestException> failures) {
        this(total, failures, Reach.LOCAL);
    }

    Shards within(Reach regions) {
        return new Shards(total, failures, regions);
    }

    boolean arePartial() {
        return !failures.isEmpty() || !reach.missing().isEmpty();
    }

    static Shards of(List<Index> indices) {
        return new Shards(count(indices), Map.of());
    }

    private static int count(Collection<Index> indices) {
        return indices.stream()
                .mapToInt(index -> index.settings().intValue("index.number_of_shards", 1))
                .sum();
    }

    void writeField(JsonGenerator json) throws IOException {
        int failed = count(failures.keySet());
        json.writeObjectFieldStart("_shards");
        json.writeNumberField("total", total + reach.missing().size());
        json.writeNumberField("successful", total - failed);
        json.writeNumberField("skipped", 0);
        json.writeNumberField("failed", failed + reach.missing().size());
        if (arePartial()) {
            json.writeArrayFieldStart("failures");
            for (Map.Entry<Index, RequestException> failure : failures.entrySet()) {
                json.writeStartObject();
                json.writeNumberField("shard", 0);
                json.writeStringField("index", failure.getKey().name());
                json.writeFieldName("reason");
                Failures.write(json, failure.getValue());
                json.writeEndObject();
            }
            for (Reach.Missing region : reach.missing()) {
                Reach.writeShardFailure(json, region);
            }
            json.writeEndArray();
        }
        json.writeEndObject();
    }
}
