package dev.logbridge.gateway.api;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.search.IndexSelection;
import dev.logbridge.translator.search.SearchService;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Continuing and clearing scrolls, and opening and closing points in time. */
final class HeldViewRoutes {
    private final SearchService searches;

    HeldViewRoutes(Services services) {
        this.searches = services.searches();
    }

    void register(Router router) {
        router.on(Rule.READ, "GET,POST", "/_search/scroll", "/_search/scroll/{scroll_id}")
                .params("scroll", "scroll_id")
                .handle(this::nextPage);
        router.on(Rule.READ, "DELETE", "/_search/scroll", "/_search/scroll/{scroll_id}")
                .params("scroll_id")
                .handle(this::clearScrolls);
        router.on(Rule.READ, "POST", "/{index}/_pit")
                .params(IndexSelection.PARAMETERS)
                .params("keep_alive", "routing", "max_concurrent_shard_requests")
                .handle(this::openPointInTime);
        router.on(Rule.READ, "DELETE", "/_pit").handle(this::closePointInTime);
    }

    private Response nextPage(Request request) {
        JsonObject body = request.json().object();
        Optional<String> id = body.get("scroll_id").map(JsonValue::text).or(() -> idInUrl(request));
        Optional<String> keepAlive = body.get("scroll").map(JsonValue::text).or(() -> request.param("scroll"));
        rejectUnknownKeys(body);
        return Response.of(searches.heldViews()
                .nextPage(
                        id.orElseThrow(() -> RequestException.validation("scrollId is missing")),
                        keepAlive.map(text -> TimeValue.parse(text, "scroll")).orElse(null)));
    }

    private Response clearScrolls(Request request) {
        JsonObject body = request.json().object();
        List<String> ids = body.get("scroll_id")
                .map(JsonValue::texts)
                .or(() -> idInUrl(request).map(list -> List.of(list.split(","))))
                .filter(list -> !list.isEmpty())
                .orElseThrow(() -> RequestException.validation("no scroll ids specified"));
        rejectUnknownKeys(body);
        return Response.of(searches.heldViews().clearScrolls(ids));
    }

    private Response openPointInTime(Request request) {
        JsonObject body = request.json().object();
        body.refuse("index_filter");
        body.finish();
        String keepAlive = request.param("keep_alive")
                .orElseThrow(() -> RequestException.validation("[keep_alive] is not specified"));
        return Response.of(
                searches.openPointInTime(SearchRoutes.selection(request), TimeValue.parse(keepAlive, "keep_alive")));
    }

    private Response closePointInTime(Request request) {
        JsonObject body = request.requiredJson().object();
        String id = body.require("id").text();
        rejectUnknownKeys(body);
        return Response.of(searches.heldViews().closePointInTime(id));
    }

    private static Optional<String> idInUrl(Request request) {
        return request.optionalPath("scroll_id").or(() -> request.param("scroll_id"));
    }

    private static void rejectUnknownKeys(JsonObject body) {
        Set<String> unknown = body.rest().keySet();
        if (!unknown.isEmpty()) {
            throw RequestException.illegalArgument("Unknown parameter " + unknown + " in request body");
        }
    }
}
