package dev.logbridge.gateway.api;

import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.search.AsyncReply;
import dev.logbridge.translator.search.AsyncSearches;
import java.time.Duration;
import java.util.Optional;

/** Submitting, polling and cancelling {@code _async_search}. */
final class AsyncSearchRoutes {
    private static final String WAIT = "wait_for_completion_timeout";
    private static final String KEEP_ALIVE = "keep_alive";

    private final AsyncSearches searches;

    AsyncSearchRoutes(Services services) {
        this.searches = services.searches().asyncSearches();
    }

    void register(Router router) {
        router.on(Rule.READ, "POST", "/_async_search", "/{index}/_async_search")
                .params(SearchRoutes.SEARCH_PARAMETERS)
                .params(WAIT, KEEP_ALIVE, "keep_on_completion")
                .handle(this::submit);
        router.on(Rule.READ, "GET", "/_async_search/{id}")
                .params(WAIT, KEEP_ALIVE)
                .handle(request -> respond(poll(request)));
        router.on(Rule.READ, "GET", "/_async_search/status/{id}")
                .params(KEEP_ALIVE)
                .handle(request -> Response.of(poll(request).withoutResults()));
        router.on(Rule.READ, "DELETE", "/_async_search/{id}").handle(request -> {
            searches.delete(request.path("id"));
            return Response.acknowledged();
        });
    }

    private Response submit(Request request) {
        var options = new AsyncSearches.Options(
                duration(request, WAIT).orElse(Duration.ofSeconds(1)),
                duration(request, KEEP_ALIVE).orElse(Duration.ofDays(5)),
                request.bool("keep_on_completion", false));
        return respond(searches.submit(SearchRoutes.selection(request), SearchRoutes.search(request), options));
    }

    private AsyncReply poll(Request request) {
        return searches.poll(
                request.path("id"),
                duration(request, WAIT).orElse(Duration.ZERO),
                duration(request, KEEP_ALIVE).filter(Duration::isPositive).orElse(null));
    }

    /** Kibana 8 streams the body on unread, and takes the state from these headers. */
    private static Response respond(AsyncReply reply) {
        Response response =
                Response.of(reply).withHeader("X-Elasticsearch-Async-Is-Running", reply.isRunning() ? "?1" : "?0");
        String id = reply.id();
        return id == null ? response : response.withHeader("X-Elasticsearch-Async-Id", id);
    }

    private static Optional<Duration> duration(Request request, String parameter) {
        return request.param(parameter).map(text -> TimeValue.parse(text, parameter));
    }
}
