package dev.logbridge.gateway.api;

import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.platform.Platform;
import dev.logbridge.translator.admin.Aliases;
import dev.logbridge.translator.admin.IndexAdministration;
import dev.logbridge.translator.admin.IndexStatistics;
import dev.logbridge.translator.admin.Indices;
import dev.logbridge.translator.admin.TreeReply;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import java.util.List;

/** Creating, describing and deleting indices, with their settings, aliases and statistics. */
final class IndexRoutes {
    private static final List<String> SELECTION = IndexOptions.PARAMETERS;

    /** A change is complete when it is answered, so there is nothing for these to wait for. */
    private static final List<String> WAITING = List.of("timeout", "wait_for_active_shards");

    private static final IndexOptions OPEN = new IndexOptions(false, true, true, false, false, false, false);
    private static final IndexOptions EVERY = new IndexOptions(false, true, true, true, true, false, false);

    private final Platform platform;
    private final IndexCatalog catalog;
    private final IndexAdministration admin;

    IndexRoutes(Services services) {
        platform = services.platform();
        catalog = services.catalog();
        admin = services.documents().administration();
    }

    void register(Router router) {
        registerIndices(router);
        registerUpkeep(router);
        registerAliases(router);
    }

    private void registerIndices(Router router) {
        router.on(Rule.ADMIN, "PUT", "/{index}")
                .params(WAITING)
                .handle(request -> Response.of(admin.creator().create(request.path("index"), request.json())));
        router.on(Rule.DESCRIBE, "GET", "/{index}")
                .params(SELECTION)
                .params("local", "flat_settings", "include_defaults")
                .handle(request -> Response.of(Indices.describe(
                        indices(request, OPEN),
                        request.bool("flat_settings", false),
                        request.bool("include_defaults", false))));
        router.on(Rule.DESCRIBE, "HEAD", "/{index}")
                .params(SELECTION)
                .params("local", "flat_settings", "include_defaults")
                .handle(request -> Response.empty(indices(request, OPEN).isEmpty() ? 404 : 200));
        router.on(Rule.ADMIN, "DELETE", "/{index}")
                .params(SELECTION)
                .params(WAITING)
                .handle(request -> acknowledge(
                        () -> admin.indices().delete(request.path("index"), options(request, Indices.DELETION))));
        router.on(
                        Rule.DESCRIBE,
                        "GET",
                        "/_settings",
                        "/_settings/{name}",
                        "/{index}/_settings",
                        "/{index}/_settings/{name}")
                .params(SELECTION)
                .params("local", "flat_settings", "include_defaults")
                .handle(request -> Response.of(Indices.settings(
                        indices(request, IndexOptions.MANAGE),
                        request.pathList("name"),
                        request.bool("flat_settings", false),
                        request.bool("include_defaults", false))));
        router.on(Rule.ADMIN, "PUT", "/_settings", "/{index}/_settings")
                .params(SELECTION)
                .params("timeout", "flat_settings", "preserve_existing")
                .handle(request -> acknowledge(() -> admin.indices()
                        .updateSettings(
                                expression(request),
                                options(request, IndexOptions.MANAGE),
                                request.requiredJson(),
                                request.bool("preserve_existing", false))));
        router.on(Rule.ADMIN, "PUT", "/{index}/_block/{block}")
                .params(SELECTION)
                .params(WAITING)
                .handle(request -> Response.of(
                        admin.indices().addBlock(expression(request), options(request, OPEN), request.path("block"))));
        router.on(Rule.ADMIN, "POST", "/{index}/_close")
                .params(SELECTION)
                .params(WAITING)
                .handle(request -> setClosed(request, true));
        router.on(Rule.ADMIN, "POST", "/{index}/_open")
                .params(SELECTION)
                .params(WAITING)
                .handle(request -> setClosed(request, false));
        router.on(Rule.ADMIN, "POST", "/{index}/_rollover", "/{index}/_rollover/{name}")
                .params(WAITING)
                .params("dry_run")
                .handle(request -> Response.of(admin.rollover()
                        .roll(
                                request.path("index"),
                                request.optionalPath("name"),
                                request.json(),
                                request.bool("dry_run", false))));
    }

    /** Acknowledged writes are on disk, so a flush only needs to refresh. */
    private void registerUpkeep(Router router) {
        router.on(Rule.DESCRIBE, "GET,POST", "/_refresh", "/{index}/_refresh")
                .params(SELECTION)
                .handle(this::refresh);
        router.on(Rule.DESCRIBE, "GET,POST", "/_flush", "/{index}/_flush")
                .params(SELECTION)
                .params("force", "wait_if_ongoing")
                .handle(this::refresh);
        router.on(Rule.ADMIN, "POST", "/_forcemerge", "/{index}/_forcemerge")
                .params(SELECTION)
                .params("flush", "max_num_segments", "only_expunge_deletes")
                .handle(request -> Response.of(admin.indices().forceMerge(indices(request, IndexOptions.SEARCH))));
        router.on(Rule.ADMIN, "POST", "/_cache/clear", "/{index}/_cache/clear")
                .params(SELECTION)
                .params("fielddata", "fields", "query", "request")
                .handle(request -> Response.of(new TreeReply(Indices.shards(indices(request, IndexOptions.SEARCH)))));
        router.on(Rule.DESCRIBE, "GET", "/_stats", "/_stats/{metric}", "/{index}/_stats", "/{index}/_stats/{metric}")
                .params(SELECTION)
                .params("level", "forbid_closed_indices", "include_unloaded_segments")
                .handle(request -> Response.of(new IndexStatistics(platform, indices(request, IndexOptions.SEARCH))
                        .reply(
                                request.pathList("metric"),
                                request.param("level", "indices"),
                                request.bool("human", false))));
    }

    private void registerAliases(Router router) {
        Aliases aliases = admin.aliases();
        router.on(Rule.ADMIN, "POST", "/_aliases")
                .params("timeout")
                .handle(request -> acknowledge(() -> aliases.update(request.requiredJson())));
        router.on(
                        Rule.DESCRIBE,
                        "GET,HEAD",
                        "/_alias",
                        "/_aliases",
                        "/_alias/{name}",
                        "/{index}/_alias",
                        "/{index}/_alias/{name}")
                .params(SELECTION)
                .params("local")
                .handle(request -> Response.of(aliases.get(indices(request, EVERY), request.pathList("name"))));
        router.on(
                        Rule.ADMIN,
                        "PUT,POST",
                        "/{index}/_alias/{name}",
                        "/{index}/_aliases/{name}",
                        "/_alias/{name}",
                        "/_aliases/{name}",
                        "/{index}/_alias",
                        "/{index}/_aliases")
                .params("timeout")
                .handle(request -> acknowledge(() ->
                        aliases.put(request.optionalPath("index"), request.optionalPath("name"), request.json())));
        router.on(Rule.ADMIN, "DELETE", "/{index}/_alias/{name}", "/{index}/_aliases/{name}")
                .params("timeout")
                .handle(request -> acknowledge(() -> aliases.delete(request.path("index"), request.pathList("name"))));
    }

    private Response refresh(Request request) {
        return Response.of(admin.indices().refresh(indices(request, IndexOptions.SEARCH)));
    }

    private Response setClosed(Request request, boolean closed) {
        return Response.of(
                admin.indices().setClosed(expression(request), options(request, IndexOptions.MANAGE), closed));
    }

    private List<Index> indices(Request request, IndexOptions defaults) {
        return catalog.indices(expression(request), options(request, defaults));
    }

    static String expression(Request request) {
        return request.optionalPath("index").orElse("");
    }

    static IndexOptions options(Request request, IndexOptions defaults) {
        return defaults.with(request.params()::get);
    }

    static Response acknowledge(Runnable change) {
        change.run();
        return Response.acknowledged();
    }
}
