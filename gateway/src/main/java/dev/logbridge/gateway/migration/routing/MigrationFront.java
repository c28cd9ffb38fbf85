package dev.logbridge.gateway.migration.routing;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.gateway.http.Front;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.migration.sync.Traffic;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import dev.logbridge.translator.Failures;

/** Sends each request to the part that routes its kind. What none of them knows passes through. */
public final class MigrationFront implements Front {
    private final Dialect dialect;
    private final Sides sides;
    private final Placer placer;
    private final Traffic traffic;
    private final Searches searches;
    private final Writes writes;
    private final Administration administration;
    private final Gets gets;
    private final Cursors cursors;
    private final Listings listings;
    private final NodeAddresses addresses;

    public MigrationFront(
            Config config,
            Sides sides,
            Placer placer,
            Traffic traffic,
            Searches searches,
            Writes writes,
            Administration administration) {
        dialect = config.dialect();
        this.sides = sides;
        this.placer = placer;
        this.traffic = traffic;
        this.searches = searches;
        this.writes = writes;
        this.administration = administration;
        gets = new Gets(placer, sides);
        cursors = new Cursors(sides, searches.shadow());
        listings = new Listings(placer, sides, searches, dialect);
        addresses =
                new NodeAddresses(sides, config.publishAddress(), config.http().tls() == null ? 80 : 443);
    }

    @Override
    public RawResponse answer(RawRequest request) {
        try {
            var call = new Call(request, dialect);
            if (call.api().equals("_logbridge")) {
                return sides.local(request, UpstreamCaller.Use.READ);
            }
            return request.headers().contains(Replica.BACKEND_HEADER) ? chosen(call) : route(call);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            return sides.failure(request, Failures.of(e));
        }
    }

    /** An administrator may ask one side, whatever the flags say. */
    private RawResponse chosen(Call call) {
        Rule.MANAGE.admit(sides.caller(call.raw()));
        return switch (call.raw().headers().get(Replica.BACKEND_HEADER)) {
            case Sides.CLICKHOUSE -> sides.local(call.raw(), UpstreamCaller.Use.READ);
            case Sides.ELASTICSEARCH -> sides.pass(call.raw());
            default ->
                throw RequestException.illegalArgument(
                        "[" + Replica.BACKEND_HEADER + "] must be elasticsearch or clickhouse");
        };
    }

    private RawResponse route(Call call) {
        if (call.method().equals("OPTIONS")) {
            return sides.pass(call.raw());
        }
        return switch (call.api()) {
            case "_search" ->
                call.after(0).equals("scroll") ? cursors.scroll(call) : searches.search(call, call.expression());
            case "_count", "_terms_enum", "_eql", "_graph", "_rank_eval", "_mvt", "_knn_search", "_rollup_search" ->
                call.startsWithIndex() || call.api().equals("_count")
                        ? searches.search(call, call.expression())
                        : sides.pass(call.raw());
            case "_async_search" ->
                call.after(0).isEmpty() ? searches.search(call, call.expression()) : cursors.asyncSearch(call);
            case "_pit" ->
                call.startsWithIndex()
                        ? searches.search(call, call.expression())
                        : cursors.follow(call, call.json().path("id").asText());
            case "_tasks" -> cursors.follow(call, call.after(0));
            case "_msearch" -> isJson(call) ? MultiSearch.answer(call, searches, sides) : sides.pass(call.raw());
            case "_mget", "_mtermvectors" ->
                placer.flags().anyOnlyClickHouse() && isReadable(call) ? gets.multiple(call) : sides.pass(call.raw());
            case "_source", "_termvectors" -> gets.single(call);
            case "_validate", "_explain" -> {
                searches.refuseIfMalformed(call);
                yield gets.withQuery(call);
            }
            case "_doc", "_create", "_update" ->
                call.onlyLooks() ? gets.single(call) : traffic.write(() -> writes.single(call));
            case "_bulk" -> traffic.write(() -> writes.bulk(call));
            case "_delete_by_query", "_update_by_query" ->
                call.startsWithIndex() ? byQuery(call) : sides.pass(call.raw());
            case "_reindex" -> isReadable(call) ? traffic.write(() -> writes.reindex(call)) : sides.pass(call.raw());
            case "_field_caps" -> listings.fieldCapabilities(call);
            case "_resolve" ->
                call.after(0).equals("index") ? listings.named(call, call.after(1)) : sides.pass(call.raw());
            case "_data_stream" -> dataStream(call);
            case "_cat" -> table(call);
            case "_nodes" -> addresses.nodes(call);
            case "_sql", "_query", "_xpack", "_plugins", "_opendistro" -> statement(call);
            case "_template", "_index_template", "_component_template" -> administration.shared(call);
            case "_aliases", "_alias" ->
                call.startsWithIndex() || call.onlyLooks()
                        ? administration.onIndices(call, call.expression())
                        : isReadable(call) ? administration.aliasActions(call) : sides.pass(call.raw());
            case "_mapping", "_mappings", "_settings", "_refresh", "_flush" ->
                administration.onIndices(call, call.expression());
            default -> other(call);
        };
    }

    private RawResponse byQuery(Call call) {
        searches.refuseIfMalformed(call);
        return traffic.write(() -> writes.byQuery(call));
    }

    private boolean isJson(Call call) {
        if (!call.isJson()) {
            searches.refuseIfItMatters(call, Searches.notJson(call));
        }
        return call.isJson();
    }

    private boolean isReadable(Call call) {
        if (!isJson(call)) {
            return false;
        }
        searches.refuseIfMalformed(call);
        return call.fault().isEmpty();
    }

    private RawResponse dataStream(Call call) {
        if (call.after(0).startsWith("_") || !call.after(1).isEmpty()) {
            return sides.pass(call.raw());
        }
        return call.onlyLooks() ? listings.named(call, call.after(0)) : administration.onIndices(call, call.after(0));
    }

    private RawResponse table(Call call) {
        return switch (call.after(0)) {
            case "indices", "aliases", "shards" -> listings.table(call);
            case "count" -> searches.search(call, call.after(1));
            case "nodes" -> addresses.table(call);
            default -> sides.pass(call.raw());
        };
    }

    /** SQL, ES|QL and PPL name their indices in text. They stay on Elasticsearch for as long as it has the logs. */
    private RawResponse statement(Call call) {
        boolean piped = call.after(0).equals("_ppl");
        boolean known = piped
                || call.api().equals("_sql")
                || call.api().equals("_query")
                || call.after(0).endsWith("sql");
        if (!placer.flags().anyOnlyClickHouse() || (known && !isReadable(call))) {
            return sides.pass(call.raw());
        }
        String text = call.json().path("query").asText();
        String tables = piped ? Mentions.pipedTables(text) : Mentions.tables(text);
        if (tables.isEmpty()) {
            return cursors.follow(call, call.json().path("cursor").asText());
        }
        Place place = searches.place(call, tables, "", call.json(), true);
        if (place.side() == Place.Side.LOCAL
                && !call.api().equals("_sql")
                && !call.api().equals("_xpack")) {
            throw RequestException.unsupported("[" + (call.api().equals("_query") ? call.api() : call.after(0))
                    + "] on " + place.indicesAsKnownTo(sides.caller(call.raw()))
                    + ", which are written to ClickHouse alone");
        }
        return place.side() == Place.Side.LOCAL || place.side() == Place.Side.DIVIDED
                ? searches.answer(call, place)
                : sides.pass(call.raw());
    }

    private RawResponse other(Call call) {
        if (call.startsWithIndex()) {
            return administration.onIndices(call, call.expression());
        }
        String kind = call.api() + "/" + call.after(0);
        if (kind.equals("_ingest/pipeline") || kind.equals("_ilm/policy")) {
            return administration.shared(call);
        }
        boolean health = kind.equals("_cluster/health") && !call.after(1).isEmpty();
        return health ? administration.onIndices(call, call.after(1)) : sides.pass(call.raw());
    }
}
