package dev.logbridge.gateway.api;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.ByQueryRequest;
import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.document.ByQueryService;
import dev.logbridge.translator.document.Tasks;
import dev.logbridge.translator.index.IndexOptions;
import java.time.Duration;
import java.util.List;

/** Changes by query, and the tasks that they run as. */
final class ByQueryRoutes {
    private static final List<String> RUNNING =
            List.of("refresh", "wait_for_completion", "requests_per_second", "max_docs");

    /** These only tune how Elasticsearch spreads the work over its shards. */
    private static final List<String> TUNING = List.of(
            "timeout",
            "wait_for_active_shards",
            "scroll",
            "slices",
            "preference",
            "search_type",
            "request_cache",
            "stats",
            "version");

    private static final List<String> SEARCH = List.of(
            "q",
            "df",
            "analyzer",
            "analyze_wildcard",
            "default_operator",
            "lenient",
            "conflicts",
            "scroll_size",
            "size");
    private static final String[] UNSUPPORTED = {
        "from",
        "sort",
        "terminate_after",
        "search_timeout",
        "routing",
        "_source",
        "_source_includes",
        "_source_excludes"
    };

    private final ByQueryService service;
    private final Tasks tasks;

    ByQueryRoutes(Services services) {
        service = services.documents().byQuery();
        tasks = services.documents().tasks();
    }

    void register(Router router) {
        router.on(Rule.WRITE, "POST", "/{index}/_delete_by_query")
                .params(RUNNING)
                .params(TUNING)
                .params(SEARCH)
                .params(IndexOptions.PARAMETERS)
                .refuse(UNSUPPORTED)
                .handle(request -> inPlace(request, new ByQueryRequest.Delete()));
        router.on(Rule.WRITE, "POST", "/{index}/_update_by_query")
                .params(RUNNING)
                .params(TUNING)
                .params(SEARCH)
                .params(IndexOptions.PARAMETERS)
                .params("pipeline")
                .refuse(UNSUPPORTED)
                .handle(request -> inPlace(
                        request,
                        new ByQueryRequest.Update(request.param("pipeline").orElse(null))));
        router.on(Rule.READ, "POST", "/_reindex")
                .params(RUNNING)
                .params(TUNING)
                .handle(request -> run(request, ByQueryRequest.reindex(request.requiredJson(), request.params())));
        router.on(Rule.KNOWN, "GET", "/_tasks")
                .params("actions", "detailed", "group_by", "timeout")
                .refuse("nodes", "parent_task_id", "wait_for_completion")
                .handle(request ->
                        Response.of(tasks.list(request.list("actions"), request.param("group_by", "nodes"))));
        router.on(Rule.KNOWN, "GET", "/_tasks/{id}")
                .params("wait_for_completion", "timeout")
                .handle(this::task);
        router.on(Rule.KNOWN, "POST", "/_tasks/_cancel", "/_tasks/{id}/_cancel")
                .params("actions")
                .refuse("nodes", "parent_task_id", "wait_for_completion")
                .handle(request -> Response.of(tasks.cancel(request.optionalPath("id"), request.list("actions"))));
    }

    private Response task(Request request) {
        Duration patience = TimeValue.parse(request.param("timeout", "30s"), "timeout");
        return Response.of(tasks.get(request.path("id"), request.bool("wait_for_completion", false) ? patience : null));
    }

    private Response inPlace(Request request, ByQueryRequest.Operation operation) {
        return run(request, ByQueryRequest.inPlace(request.path("index"), operation, request.json(), request.params()));
    }

    private Response run(Request request, ByQueryRequest work) {
        return Response.of(service.run(
                work,
                new ByQueryService.Options(
                        IndexRoutes.options(request, IndexOptions.SEARCH),
                        request.bool("refresh", false),
                        request.bool("wait_for_completion", true),
                        requestsPerSecond(request.param("requests_per_second", "-1")))));
    }

    private static double requestsPerSecond(String text) {
        double rate = new JsonValue(Json.MAPPER.getNodeFactory().textNode(text), "requests_per_second").number();
        if (rate != -1 && !(rate > 0)) {
            throw RequestException.illegalArgument(
                    "[requests_per_second] must be a float greater than 0. Use -1 to disable throttling.");
        }
        return rate;
    }
}
