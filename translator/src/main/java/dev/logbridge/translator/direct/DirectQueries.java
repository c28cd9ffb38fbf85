package dev.logbridge.translator.direct;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.region.Regions;
import java.util.List;

/** Answers one request with one platform query. */
public final class DirectQueries {
    private enum Kind {
        RAW,
        AGGREGATION,
        BUCKET
    }

    private final Regions regions;
    private final int maxGroups;

    public DirectQueries(Regions regions, int maxGroups) {
        this.regions = regions;
        this.maxGroups = maxGroups;
    }

    public Reply run(JsonValue body) {
        JsonObject request = body.object();
        Kind kind = request.require("type").oneOf(Kind.class);
        JsonValue namespaces = request.require("namespaces");
        if (namespaces.texts().isEmpty() || namespaces.texts().stream().anyMatch(String::isBlank)) {
            throw namespaces.invalid("expected at least one name, and no empty ones");
        }
        try (Targets targets = regions.open(String.join(",", namespaces.texts()), IndexOptions.SEARCH)) {
            var scope = new Scope(targets);
            return switch (kind) {
                case RAW -> RawRequest.run(request, scope);
                case AGGREGATION -> GroupedRequest.run(request, scope, List.of(), maxGroups);
                case BUCKET ->
                    GroupedRequest.run(request, scope, buckets(request.require("buckets"), scope), maxGroups);
            };
        }
    }

    private static List<Column> buckets(JsonValue buckets, Scope scope) {
        if (buckets.oneOrMany().isEmpty()) {
            throw buckets.invalid("expected at least one bucket");
        }
        return buckets.oneOrMany().stream().map(scope::bucket).toList();
    }
}
