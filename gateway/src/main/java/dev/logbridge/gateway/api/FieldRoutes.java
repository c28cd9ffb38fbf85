package dev.logbridge.gateway.api;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.script.RuntimeField;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.fields.FieldCaps;
import dev.logbridge.translator.fields.FieldCapsRequest;
import dev.logbridge.translator.fields.IndexFilter;
import dev.logbridge.translator.fields.MappingReplies;
import dev.logbridge.translator.fields.ResolvedNames;
import dev.logbridge.translator.fields.TermsEnum;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexNames;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.region.Regions;
import java.util.List;
import java.util.Set;

/** {@code _mapping}, {@code _field_caps}, {@code _resolve} and {@code _terms_enum}. */
final class FieldRoutes {
    private final IndexCatalog catalog;
    private final Regions regions;

    FieldRoutes(Services services) {
        this.catalog = services.catalog();
        this.regions = services.regions();
    }

    void register(Router router) {
        router.on(Rule.DESCRIBE, "GET", "/_mapping", "/_mappings", "/{index}/_mapping", "/{index}/_mappings")
                .params(IndexOptions.PARAMETERS)
                .params("local")
                .handle(request -> Response.of(MappingReplies.whole(indices(request))));
        router.on(Rule.DESCRIBE, "GET", "/_mapping/field/{fields}", "/{index}/_mapping/field/{fields}")
                .params(IndexOptions.PARAMETERS)
                .params("local", "include_defaults")
                .handle(this::fieldMappings);
        router.on(Rule.ADMIN, "PUT,POST", "/{index}/_mapping", "/{index}/_mappings")
                .params(IndexOptions.PARAMETERS)
                .params("timeout", "write_index_only")
                .handle(this::putMapping);
        router.on(Rule.READ, "GET,POST", "/_field_caps", "/{index}/_field_caps")
                .params(IndexOptions.PARAMETERS)
                .params("fields", "include_unmapped", "include_empty_fields", "filters", "types")
                .handle(this::fieldCaps);
        router.on(Rule.READ, "GET,POST", "/{index}/_terms_enum").handle(this::termsEnum);
        router.on(Rule.DESCRIBE, "GET", "/_resolve/index/{name}")
                .params(IndexOptions.PARAMETERS)
                .handle(request -> Response.of(
                        regions.resolve(request.pathList("name"), IndexOptions.LENIENT.with(request.params()::get))));
        router.on(Rule.DESCRIBE, "GET", "/_resolve/cluster/{name}")
                .params(IndexOptions.PARAMETERS)
                .params("timeout")
                .handle(this::resolveCluster);
    }

    private Response fieldMappings(Request request) {
        if (request.bool("include_defaults", false)) {
            throw RequestException.unsupported("[include_defaults] in a field's mapping");
        }
        return Response.of(MappingReplies.fields(indices(request), request.pathList("fields")));
    }

    private Response putMapping(Request request) {
        JsonValue change = request.requiredJson();
        List<Index> indices = request.bool("write_index_only", false)
                ? request.pathList("index").stream()
                        .map(name -> catalog.writeIndex(name).orElseThrow(() -> IndexNames.notFound(name)))
                        .toList()
                : indices(request);
        if (indices.isEmpty() && !request.bool("allow_no_indices", false)) {
            throw IndexNames.notFound(expression(request));
        }
        catalog.change(edit -> indices.forEach(index -> edit.putMapping(index.name(), change)));
        return Response.acknowledged();
    }

    private Response fieldCaps(Request request) {
        JsonObject body = request.json().object();
        var parsed = new FieldCapsRequest(
                body.get("fields").map(JsonValue::texts).orElseGet(() -> request.list("fields")),
                request.bool("include_unmapped", false),
                request.bool("include_empty_fields", true),
                Set.copyOf(request.list("filters")),
                Set.copyOf(request.list("types")),
                body.get("index_filter").map(IndexFilter::parse).orElse(Query.MATCH_ALL),
                body.get("runtime_mappings").map(RuntimeField::parseAll).orElse(List.of()));
        body.finish();
        return Response.of(regions.read(
                expression(request),
                IndexOptions.SEARCH.with(request.params()::get),
                Regions.Partial.AS_CONFIGURED,
                (targets, reach) -> reach.noteIn(new FieldCaps(parsed, targets))));
    }

    private Response termsEnum(Request request) {
        TermsEnum parsed = TermsEnum.parse(request.requiredJson());
        try (Targets targets = open(request)) {
            return Response.of(parsed.run(targets));
        }
    }

    private Response resolveCluster(Request request) {
        if (regions.areNamedIn(request.path("name"))) {
            throw RequestException.unsupported("[_resolve/cluster] for another region");
        }
        boolean matching = !resolve(request).isEmpty();
        return Response.of((json, _) -> {
            json.writeStartObject();
            json.writeObjectFieldStart("(local)");
            json.writeBooleanField("connected", true);
            json.writeBooleanField("skip_unavailable", false);
            json.writeBooleanField("matching_indices", matching);
            json.writeEndObject();
            json.writeEndObject();
        });
    }

    private ResolvedNames resolve(Request request) {
        return new ResolvedNames(catalog, request.pathList("name"), IndexOptions.LENIENT.with(request.params()::get));
    }

    private List<Index> indices(Request request) {
        return catalog.indices(expression(request), IndexOptions.MANAGE.with(request.params()::get));
    }

    private Targets open(Request request) {
        return regions.open(expression(request), IndexOptions.SEARCH.with(request.params()::get));
    }

    private static String expression(Request request) {
        return request.optionalPath("index").orElse("");
    }
}
