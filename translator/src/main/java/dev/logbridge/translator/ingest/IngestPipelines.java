package dev.logbridge.translator.ingest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.platform.Metadata;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.admin.Shelf;
import dev.logbridge.translator.admin.StatusReply;
import dev.logbridge.translator.admin.TreeReply;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The stored pipelines, and the way of a document through them. */
public final class IngestPipelines {
    private final Clock clock;
    private final PipelineReader reader;
    private final Shelf<Pipeline> stored;

    public IngestPipelines(Metadata metadata, Clock clock) {
        this.clock = clock;
        reader = new PipelineReader(this::find, clock);
        stored = new Shelf<>(metadata, "ingest_pipeline", reader::read);
    }

    public void put(String id, JsonValue definition) {
        stored.put(id, definition);
    }

    public Reply get(List<String> patterns) {
        ObjectNode json = TreeReply.object();
        stored.matching(patterns)
                .forEach(pipeline ->
                        json.set(pipeline.id(), pipeline.definition().node()));
        return new StatusReply(json.isEmpty() ? 404 : 200, new TreeReply(json));
    }

    public void delete(String pattern) {
        List<String> ids = stored.names(List.of(pattern));
        if (ids.isEmpty() && !pattern.equals("*")) {
            throw new RequestException(404, "resource_not_found_exception", "pipeline [" + pattern + "] is missing");
        }
        stored.remove(ids);
    }

    /** @param id empty if the body holds the pipeline */
    public Reply simulate(Optional<String> id, JsonValue json, boolean verbose) {
        JsonObject body = json.object();
        Pipeline pipeline =
                id.map(this::require).orElseGet(() -> reader.read("_simulate_pipeline", body.require("pipeline")));
        return new Simulation(pipeline, clock.instant())
                .run(body.require("docs").array(), verbose);
    }

    /**
     * Runs the request's pipeline or the index's default, and then the final pipeline of the index that the document is
     * bound for by then. Returns null if it was dropped.
     */
    public Write.@Nullable Put run(Write.Put put, Function<String, IndexPipelines> pipelinesOf) {
        WriteAction action = put.action();
        var document = new IngestDocument(Sources.read(put.bytes(), put.offset(), put.length()), clock.instant());
        describe(action, document.context());
        run(pipelinesOf.apply(action.index()).first(action), document);
        String index = document.metadata("_index");
        if (index == null) {
            throw RequestException.illegalArgument("a pipeline removed [_index]");
        }
        String last = pipelinesOf.apply(index).last();
        run(last, document);
        if (document.isDropped()) {
            return null;
        }
        if (!index.equals(document.metadata("_index"))) {
            throw RequestException.illegalArgument("final pipeline [" + last + "] can't change the target index");
        }
        String routing = Objects.requireNonNullElse(document.metadata("_routing"), "");
        WriteAction redirected =
                action.redirected(index, document.metadata("_id"), routing, condition(action, document));
        return Write.Put.of(redirected.validated(), Sources.write(document.source()));
    }

    private void run(String id, IngestDocument document) {
        if (!id.equals(IndexPipelines.NONE) && !document.isDropped()) {
            require(id).run(document);
        }
    }

    /** Overwrites any such keys of the source, so that a log cannot choose its own index or id. */
    private static void describe(WriteAction action, Map<String, @Nullable Object> context) {
        IngestDocument.METADATA.forEach(context::remove);
        context.put("_index", action.index());
        context.put("_type", action.type());
        context.put("_id", action.id());
        if (!action.routing().isEmpty()) {
            context.put("_routing", action.routing());
        }
        if (action.condition() instanceof WriteCondition.ExternalVersion(long version, boolean orEqual)) {
            context.put("_version", version);
            context.put("_version_type", orEqual ? "external_gte" : "external");
        }
    }

    private static WriteCondition condition(WriteAction action, IngestDocument document) {
        String version = document.metadata("_version");
        if (version == null) {
            return action.condition();
        }
        long number = new JsonValue(Json.MAPPER.valueToTree(version), "_version").longValue();
        return WriteCondition.of(null, null, number, document.metadata("_version_type"));
    }

    private Optional<Pipeline> find(String id) {
        return stored.get(id);
    }

    private Pipeline require(String id) {
        return find(id).orElseThrow(
                        () -> RequestException.illegalArgument("pipeline with id [" + id + "] does not exist"));
    }
}
