package dev.logbridge.translator.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.admin.TreeReply;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs a pipeline over sample documents and reports what it made of them. */
record Simulation(Pipeline pipeline, Instant now) {
    Reply run(List<JsonValue> samples, boolean verbose) {
        if (samples.isEmpty()) {
            throw RequestException.illegalArgument("must specify at least one document in [docs]");
        }
        ObjectNode json = TreeReply.object();
        ArrayNode docs = json.putArray("docs");
        for (JsonValue sample : samples) {
            if (verbose) {
                trace(context(sample), docs.addObject().putArray("processor_results"));
            } else {
                docs.add(outcome(context(sample)));
            }
        }
        return new TreeReply(json);
    }

    private JsonNode outcome(Map<String, @Nullable Object> context) {
        var document = new IngestDocument(context, now);
        try {
            pipeline.run(document);
            return document.isDropped()
                    ? Json.MAPPER.nullNode()
                    : TreeReply.object().set("doc", describe(document));
        } catch (RequestException e) {
            return TreeReply.object().set("error", describe(e));
        }
    }

    private void trace(Map<String, @Nullable Object> context, ArrayNode results) {
        var document = new IngestDocument(context, now);
        document.observe((step, status, failure) -> results.add(describe(step, status, failure, document)));
        try {
            pipeline.run(document);
        } catch (RequestException e) {
            // Any other failure is in the results already.
            if (e.isRefusal()) {
                throw e;
            }
        }
    }

    private static ObjectNode describe(
            Pipeline.Step step, Pipeline.Status status, @Nullable RequestException failure, IngestDocument document) {
        ObjectNode json = TreeReply.object()
                .put("processor_type", step.type())
                .put("status", status.name().toLowerCase(Locale.ROOT));
        Optional.ofNullable(step.description()).ifPresent(description -> json.put("description", description));
        Optional.ofNullable(step.tag()).ifPresent(tag -> json.put("tag", tag));
        Optional.ofNullable(step.condition())
                .ifPresent(condition -> json.putObject("if")
                        .put("condition", condition.source())
                        .put("result", status != Pipeline.Status.SKIPPED));
        if (failure != null) {
            (status == Pipeline.Status.ERROR ? json : json.putObject("ignored_error")).set("error", describe(failure));
        }
        if (status == Pipeline.Status.SUCCESS || status == Pipeline.Status.ERROR_IGNORED) {
            json.set("doc", describe(document));
        }
        return json;
    }

    private static Map<String, @Nullable Object> context(JsonValue json) {
        JsonObject sample = json.object();
        Map<String, @Nullable Object> context =
                Sources.read(sample.require("_source").object().value().json());
        context.putAll(Map.of("_index", "_index", "_type", WriteAction.DEFAULT_TYPE, "_id", "_id"));
        IngestDocument.METADATA.forEach(
                key -> sample.get(key).ifPresent(value -> context.put(key, Sources.toJava(value))));
        return context;
    }

    private static JsonNode describe(IngestDocument document) {
        ObjectNode json = TreeReply.object();
        IngestDocument.METADATA.forEach(
                key -> Optional.ofNullable(document.metadata(key)).ifPresent(value -> json.put(key, value)));
        json.set("_source", Json.parse(Sources.write(document.source())).node());
        return json.set("_ingest", Json.parse(Sources.write(document.ingest())).node());
    }

    private static JsonNode describe(RequestException failure) {
        return TreeReply.treeOf(json -> Failures.writeWithRootCause(json, failure));
    }
}
