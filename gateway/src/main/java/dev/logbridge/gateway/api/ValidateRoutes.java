package dev.logbridge.gateway.api;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.query.QueryValidation;
import dev.logbridge.translator.query.QueryValidation.Detail;
import java.util.Optional;
import java.util.function.Supplier;

final class ValidateRoutes {
    private static final IndexOptions DEFAULTS =
            IndexOptions.SEARCH.with(name -> name.equals("allow_no_indices") ? "false" : null);

    private final Services services;

    ValidateRoutes(Services services) {
        this.services = services;
    }

    void register(Router router) {
        router.on(Rule.READ, "GET,POST", "/_validate/query", "/{index}/_validate/query")
                .params(
                        "explain",
                        "rewrite",
                        "all_shards",
                        "q",
                        "df",
                        "analyzer",
                        "analyze_wildcard",
                        "default_operator",
                        "lenient")
                .params(IndexOptions.PARAMETERS)
                .handle(this::validate);
    }

    private Response validate(Request request) {
        boolean explain = request.bool("explain", false);
        boolean explained = explain || request.bool("rewrite", false);
        Detail detail = !explained ? Detail.NONE : request.bool("all_shards", false) ? Detail.SHARDS : Detail.INDICES;
        Supplier<Query> parsed;
        try {
            Query query = query(request);
            parsed = () -> query;
        } catch (RequestException e) {
            if (e.type().equals("action_request_validation_exception")) {
                throw e;
            }
            if (e.rootCause().equals(e)) {
                return Response.of(QueryValidation.unreadable(e, explain));
            }
            parsed = () -> {
                throw e;
            };
        }
        IndexOptions options = DEFAULTS.with(name -> request.param(name).orElse(null));
        try (Targets targets =
                services.catalog().open(request.optionalPath("index").orElse(""), options)) {
            return Response.of(QueryValidation.of(parsed, targets, detail));
        }
    }

    private static Query query(Request request) {
        if (!request.hasBody()) {
            return request.param("q")
                    .map(q -> QueryParser.fromUrl(q, name -> request.param(name).orElse(null)))
                    .orElse(Query.MATCH_ALL);
        }
        JsonObject body = request.json().object();
        Optional<Query> query = body.get("query").map(QueryParser::parse);
        body.finish();
        return query.orElseThrow(() -> RequestException.validation("query cannot be null"));
    }
}
