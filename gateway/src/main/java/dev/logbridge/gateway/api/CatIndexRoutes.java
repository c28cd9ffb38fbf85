package dev.logbridge.gateway.api;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.platform.NamespaceStats;
import dev.logbridge.platform.Platform;
import dev.logbridge.translator.admin.Aliases;
import dev.logbridge.translator.admin.IndexStatistics;
import dev.logbridge.translator.admin.SettingRules;
import dev.logbridge.translator.admin.Templates;
import dev.logbridge.translator.document.ByQueryService;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code _cat} tables about indices. */
final class CatIndexRoutes {
    private static final IndexOptions WITH_HIDDEN = new IndexOptions(false, true, true, true, true, false, false);
    private static final DateTimeFormatter TIME_OF_DAY =
            DateTimeFormatter.ofPattern("HH:mm:ss").withZone(ZoneOffset.UTC);

    private final Platform platform;
    private final IndexCatalog catalog;
    private final Templates templates;
    private final ByQueryService counter;
    private final Clock clock;

    CatIndexRoutes(Services services) {
        platform = services.platform();
        catalog = services.catalog();
        templates = services.documents().administration().templates();
        counter = services.documents().byQuery();
        clock = services.clock();
    }

    void register(Router router) {
        router.on(Rule.DESCRIBE, "GET", "/_cat/indices", "/_cat/indices/{index}")
                .params(CatTable.PARAMS)
                .params("health", "pri", "expand_wildcards", "include_unloaded_segments")
                .handle(this::indices);
        router.on(Rule.DESCRIBE, "GET", "/_cat/shards", "/_cat/shards/{index}")
                .params(CatTable.PARAMS)
                .handle(this::shards);
        router.on(Rule.READ, "GET", "/_cat/count", "/_cat/count/{index}")
                .params(CatTable.PARAMS)
                .handle(this::count);
        router.on(Rule.DESCRIBE, "GET", "/_cat/aliases", "/_cat/aliases/{name}")
                .params(CatTable.PARAMS)
                .params("expand_wildcards")
                .handle(this::aliases);
        router.on(Rule.MONITOR, "GET", "/_cat/templates", "/_cat/templates/{name}")
                .params(CatTable.PARAMS)
                .handle(this::templates);
    }

    private Response indices(Request request) {
        var columns = new ArrayList<>(List.of(
                "health,h",
                "status,s",
                "index,i,idx",
                "uuid,id",
                "pri,p,shards.primary",
                "rep,r,shards.replica",
                "docs.count,dc,docsCount",
                "docs.deleted,dd,docsDeleted",
                "store.size,ss,storeSize",
                "pri.store.size"));
        if (request.param("h").isPresent()) {
            columns.addAll(List.of("creation.date,cd", "creation.date.string,cds"));
        }
        var table = new CatTable(columns.toArray(String[]::new));
        String health = request.param("health", "green");
        if (!List.of("green", "yellow", "red").contains(health)) {
            throw RequestException.illegalArgument("unknown cluster health status [" + health + "]");
        }
        List<Index> indices =
                catalog.indices(IndexRoutes.expression(request), IndexRoutes.options(request, IndexOptions.MANAGE));
        var statistics = new IndexStatistics(platform, indices);
        for (Index index : health.equals("green") ? indices : List.<Index>of()) {
            table.row(Arrays.copyOf(indexCells(index, statistics.of(index)), columns.size()));
        }
        return table.respond(request);
    }

    private static @Nullable Object[] indexCells(Index index, NamespaceStats stats) {
        boolean open = !index.closed();
        CatTable.Size size = open ? new CatTable.Size(stats.bytes()) : null;
        long created = SettingRules.creationDate(index.settings());
        return new @Nullable Object[] {
            "green",
            open ? "open" : "close",
            index.name(),
            index.uuid(),
            SettingRules.shards(index.settings()),
            SettingRules.replicas(index.settings()),
            open ? stats.logs() : null,
            open ? 0 : null,
            size,
            size,
            created,
            DateFormat.DEFAULT.format(created, ZoneOffset.UTC)
        };
    }

    /** An index is one shard, whatever its settings ask for. */
    private Response shards(Request request) {
        var table = new CatTable(
                "index,i,idx",
                "shard,s,sh",
                "prirep,p,pr,primaryOrReplica",
                "state,st",
                "docs,d,dc",
                "store,sto",
                "ip",
                "node,n");
        List<Index> indices = catalog.indices(IndexRoutes.expression(request), WITH_HIDDEN);
        var statistics = new IndexStatistics(platform, indices);
        for (Index index : indices) {
            NamespaceStats stats = statistics.of(index);
            table.row(
                    index.name(),
                    0,
                    "p",
                    "STARTED",
                    stats.logs(),
                    new CatTable.Size(stats.bytes()),
                    "127.0.0.1",
                    "logbridge");
        }
        return table.respond(request);
    }

    private Response count(Request request) {
        Instant now = clock.instant();
        return new CatTable("epoch,t,time", "timestamp,ts,hms,hhmmss", "count,dc,docs.count,docsCount")
                .row(now.getEpochSecond(), TIME_OF_DAY.format(now), counter.count(IndexRoutes.expression(request)))
                .respond(request);
    }

    private Response aliases(Request request) {
        var table = new CatTable(
                "alias,a",
                "index,i,idx",
                "filter,f,fi",
                "routing.index,ri,routingIndex",
                "routing.search,rs,routingSearch",
                "is_write_index,w,isWriteIndex");
        IndexOptions options = IndexRoutes.options(request, WITH_HIDDEN);
        for (Index index : catalog.indices("", options)) {
            for (Alias alias : Aliases.matching(index, request.pathList("name"))) {
                table.row(
                        alias.name(),
                        index.name(),
                        alias.filter() == null ? "-" : "*",
                        orDash(alias.indexRouting()),
                        orDash(alias.searchRouting()),
                        orDash(alias.writeIndex()));
            }
        }
        return table.respond(request);
    }

    private Response templates(Request request) {
        var table = new CatTable("name,n", "index_patterns,t", "order,o,p", "version,v", "composed_of,c");
        for (Templates.Summary template : templates.summaries(request.pathList("name"))) {
            table.row(
                    template.name(),
                    template.patterns().toString(),
                    template.rank(),
                    template.version(),
                    Objects.toString(template.components(), ""));
        }
        return table.respond(request);
    }

    private static String orDash(@Nullable Object value) {
        return Objects.toString(value, "-");
    }
}
