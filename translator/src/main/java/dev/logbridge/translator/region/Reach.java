package dev.logbridge.translator.region;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.Reply;
import java.io.IOException;
import java.util.List;

/**
 * The regions that a request named, this one included, and those of them that its answer lacks.
 *
 * @param total 0 if it named no other region
 */
public record Reach(int total, List<Missing> missing) {
    public static final Reach LOCAL = new Reach(0, List.of());

    /** @param indices as the request named them, with their region */
    public record Missing(String region, String indices, RequestException failure) {}

    /** A search's {@code _clusters}, if it has one. */
    public void writeClusters(JsonGenerator json) throws IOException {
        if (total == 0) {
            return;
        }
        json.writeObjectFieldStart("_clusters");
        json.writeNumberField("total", total);
        json.writeNumberField("successful", total - missing.size());
        json.writeNumberField("skipped", missing.size());
        if (!missing.isEmpty()) {
            json.writeObjectFieldStart("details");
            for (Missing each : missing) {
                json.writeObjectFieldStart(each.region());
                json.writeStringField("status", "skipped");
                json.writeStringField("indices", each.indices().replace(each.region() + ":", ""));
                json.writeArrayFieldStart("failures");
                writeShardFailure(json, each);
                json.writeEndArray();
                json.writeEndObject();
            }
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    /** How many shards a missing region has is not known, so it counts as one. */
    public static void writeShardFailure(JsonGenerator json, Missing region) throws IOException {
        json.writeStartObject();
        json.writeNumberField("shard", -1);
        json.writeStringField("index", region.indices());
        json.writeFieldName("reason");
        Failures.write(json, region.failure());
        json.writeEndObject();
    }

    /** The reply with a list of {@code failures}, as {@code _field_caps} has it. */
    public Reply noteIn(Reply reply) {
        if (missing.isEmpty()) {
            return reply;
        }
        ObjectNode noted = Regions.tree(reply).put("failed_indices", missing.size());
        for (Missing each : missing) {
            ObjectNode entry = noted.withArrayProperty("failures").addObject();
            entry.putArray("indices").add(each.indices());
            entry.putObject("failure").set("error", Regions.tree((json, _) -> Failures.write(json, each.failure())));
        }
        return (json, _) -> Json.MAPPER.writeTree(json, noted);
    }
}
