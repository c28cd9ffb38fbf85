package dev.logbridge.dsl.document;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.search.SourceFilter;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to every document that matches a query.
 *
 * @param indices an index expression
 * @param proceedOnConflict conflicts are counted, and do not stop the work
 */
public record ByQueryRequest(
        String indices,
        Query query,
        Operation operation,
        @Nullable Script script,
        long maxDocuments,
        int batchSize,
        boolean proceedOnConflict) {
    public static final int DEFAULT_BATCH_SIZE = 1000;

    private static final int MAX_BATCH_SIZE = 10_000;

    public sealed interface Operation {}

    public record Delete() implements Operation {}

    public record Update(@Nullable String pipeline) implements Operation {}

    /**
     * @param routing null keeps each document's own
     * @param versionType null or {@code internal} overwrites; an external type carries each document's version over
     */
    public record Copy(
            String index,
            WriteKind kind,
            @Nullable String pipeline,
            @Nullable String routing,
            @Nullable String versionType,
            SourceFilter source)
            implements Operation {}

    public ByQueryRequest {
        if (maxDocuments <= 0) {
            throw RequestException.illegalArgument(
                    "[max_docs] parameter must be above 0, found [" + maxDocuments + "]");
        }
        if (batchSize < 1 || batchSize > MAX_BATCH_SIZE) {
            throw RequestException.illegalArgument(
                    "Batch size must be from 1 to [" + MAX_BATCH_SIZE + "] but was [" + batchSize + "]");
        }
    }

    /**
     * Reads the body of {@code _delete_by_query} or {@code _update_by_query}.
     *
     * @param url the URL's parameters, which win over the body
     */
    public static ByQueryRequest inPlace(String indices, Operation operation, JsonValue json, Map<String, String> url) {
        JsonObject body = json.object();
        body.refuse("slice", "sort");
        Optional<Query> inBody = body.get("query").map(QueryParser::parse);
        Optional<Query> query = Optional.ofNullable(url.get("q"))
                .map(text -> QueryParser.fromUrl(text, url::get))
                .or(() -> inBody);
        if (query.isEmpty() && operation instanceof Delete) {
            throw RequestException.validation("query is missing");
        }
        Script script = operation instanceof Delete
                ? null
                : body.get("script").map(Script::parse).orElse(null);
        int batchSize = parameter(url, "scroll_size").map(JsonValue::intValue).orElse(DEFAULT_BATCH_SIZE);
        var request = new ByQueryRequest(
                indices,
                query.orElse(Query.MATCH_ALL),
                operation,
                script,
                maxDocuments(body, url),
                batchSize,
                proceeds(body, url));
        body.finish();
        return request;
    }

    public static ByQueryRequest reindex(JsonValue json, Map<String, String> url) {
        JsonObject body = json.object();
        JsonObject source = body.require("source").object();
        source.refuse("remote", "slice", "sort");
        source.ignore("type");
        var request = new ByQueryRequest(
                String.join(",", source.require("index").texts()),
                source.get("query").map(QueryParser::parse).orElse(Query.MATCH_ALL),
                copy(
                        body.require("dest").object(),
                        source.get("_source").map(SourceFilter::parse).orElse(SourceFilter.ALL)),
                body.get("script").map(Script::parse).orElse(null),
                maxDocuments(body, url),
                source.intValue("size", DEFAULT_BATCH_SIZE),
                proceeds(body, url));
        if (request.indices().isEmpty()) {
            throw RequestException.validation("use _all if you really want to copy from all existing indexes");
        }
        source.finish();
        body.finish();
        return request;
    }

    private static Copy copy(JsonObject destination, SourceFilter source) {
        if (!source.enabled()) {
            throw RequestException.validation("_source:false is not supported in this context");
        }
        destination.ignore("type");
        String routing = destination.text("routing", "keep");
        if (!routing.equals("keep") && !routing.equals("discard") && !routing.startsWith("=")) {
            throw RequestException.validation("routing must be unset, [keep], [discard] or [=<some new value>]");
        }
        String versionType = destination.text("version_type", "internal");
        var copy = new Copy(
                destination.require("index").text(),
                WriteKind.ofOperationType(destination.text("op_type", "index")),
                destination.get("pipeline").map(JsonValue::text).orElse(null),
                routing.equals("keep") ? null : routing.equals("discard") ? "" : routing.substring(1),
                WriteCondition.isExternal(versionType) ? versionType : null,
                source);
        destination.finish();
        return copy;
    }

    private static long maxDocuments(JsonObject body, Map<String, String> url) {
        return Stream.of(parameter(url, "max_docs"), parameter(url, "size"), body.get("max_docs"), body.get("size"))
                .flatMap(Optional::stream)
                .map(JsonValue::longValue)
                .filter(limit -> limit != -1)
                .findFirst()
                .orElse(Long.MAX_VALUE);
    }

    private static boolean proceeds(JsonObject body, Map<String, String> url) {
        String conflicts = url.getOrDefault("conflicts", body.text("conflicts", "abort"));
        if (!conflicts.equals("abort") && !conflicts.equals("proceed")) {
            throw RequestException.illegalArgument(
                    "conflicts may only be \"proceed\" or \"abort\" but was [" + conflicts + "]");
        }
        return conflicts.equals("proceed");
    }

    private static Optional<JsonValue> parameter(Map<String, String> url, String name) {
        return Optional.ofNullable(url.get(name))
                .map(text -> new JsonValue(Json.MAPPER.getNodeFactory().textNode(text), name));
    }
}
