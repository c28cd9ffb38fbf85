package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.migration.sync.Follower;
import dev.logbridge.gateway.migration.sync.Mirror;
import dev.logbridge.gateway.migration.sync.Traffic;
import dev.logbridge.gateway.upstream.Endpoint;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import dev.logbridge.translator.admin.Indices;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Routes the requests that create, change and describe indices, and those for templates and pipelines. */
public final class Administration {
    private static final Logger LOG = LoggerFactory.getLogger(Administration.class);
    private static final Set<String> UPKEEP = Set.of("_refresh", "_flush", "_cache", "_forcemerge");
    private static final Set<String> KEYED_BY_INDEX =
            Set.of("", "_mapping", "_mappings", "_settings", "_alias", "_aliases");
    private static final Map<String, String> LENIENT = Map.of("ignore_unavailable", "true");

    private final Placer placer;
    private final Sides sides;
    private final Writes writes;
    private final Follower follower;
    private final Traffic traffic;

    public Administration(Placer placer, Sides sides, Writes writes, Follower follower, Traffic traffic) {
        this.placer = placer;
        this.sides = sides;
        this.writes = writes;
        this.follower = follower;
        this.traffic = traffic;
    }

    RawResponse onIndices(Call call, String expression) {
        if (placer.flags().all().isEmpty()) {
            return sides.pass(call.raw());
        }
        if (UPKEEP.contains(call.api())) {
            return upkeep(call, expression);
        }
        return call.onlyLooks() ? describe(call, expression) : traffic.write(() -> change(call, expression));
    }

    private RawResponse describe(Call call, String expression) {
        Place place = placer.forOwner(expression, call.param("expand_wildcards"));
        UpstreamCaller.Use use = KEYED_BY_INDEX.contains(call.api())
                        || call.api().equals("_data_stream")
                        || call.api().equals("_ilm")
                ? UpstreamCaller.Use.DEFINITION
                : UpstreamCaller.Use.STATISTICS;
        if (place.side() == Place.Side.LOCAL && (call.startsWithIndex() || !expression.isEmpty())) {
            return sides.local(call.raw(), use);
        }
        if (place.side() == Place.Side.UPSTREAM
                || !KEYED_BY_INDEX.contains(call.api())
                || place.local().isEmpty()) {
            return sides.pass(call.raw());
        }
        Message upstream = sides.upstream(call.plain(new byte[0], LENIENT));
        Message local = sides.localWhole(call.on(call.plain(new byte[0], LENIENT), names(place)), use);
        if (!local.succeeded() || call.method().equals("HEAD") || (!upstream.succeeded() && upstream.status() != 404)) {
            Message chosen =
                    local.status() >= 500 || (local.succeeded() && upstream.status() == 404) ? local : upstream;
            return Sides.present(call, chosen, Sides.backend(chosen == upstream, chosen == local));
        }
        ObjectNode joined = upstream.succeeded() && upstream.json() instanceof ObjectNode theirs
                ? theirs
                : Json.MAPPER.createObjectNode();
        joined.remove(names(place));
        local.json().forEachEntry(joined::set);
        return Sides.present(call, local.withBody(joined), Sides.MIXED);
    }

    private RawResponse upkeep(Call call, String expression) {
        Place place = placer.forOwner(expression, call.param("expand_wildcards"));
        if (place.side() == Place.Side.LOCAL && call.startsWithIndex()) {
            return sides.local(call.raw(), UpstreamCaller.Use.DEFINITION);
        }
        Message reply = place.side() == Place.Side.UPSTREAM
                ? sides.upstream(call.raw())
                : sides.upstream(call.plain(call.raw().body(), LENIENT));
        List<String> here = Stream.concat(placer.dual(expression).stream(), names(place).stream())
                .toList();
        if (reply.succeeded()
                && !here.isEmpty()
                && !call.api().equals("_forcemerge")
                && !call.api().equals("_cache")) {
            Endpoint system = sides::asSystem;
            briefly(() -> system.get(Endpoint.segment(String.join(",", here)) + "/_refresh?ignore_unavailable=true"));
        }
        return place.side() == Place.Side.UPSTREAM ? reply.raw() : Sides.present(call, reply, Sides.MIXED);
    }

    private RawResponse change(Call call, String expression) {
        Place place = call.api().equals("_rollover")
                        && !placer.destination(expression).flag().onlyClickHouse()
                ? Place.UPSTREAM
                : placer.forOwner(expression, call.param("expand_wildcards"));
        if (place.side() == Place.Side.UPSTREAM) {
            return followed(sides.upstream(call.raw())).raw();
        }
        // A deletion also takes what Elasticsearch still has of these indices.
        boolean deletion = call.method().equals("DELETE")
                && (call.api().isEmpty() || call.api().equals("_data_stream"));
        if (place.side() == Place.Side.LOCAL && !deletion) {
            writes.noteMissed(call, expression, place);
            return sides.local(call.raw(), UpstreamCaller.Use.DEFINITION);
        }
        boolean divided = place.side() == Place.Side.DIVIDED;
        if (divided && (!call.startsWithIndex() || call.api().equals("_rollover"))) {
            throw place.refusal(sides.caller(call.raw()));
        }
        IndexOptions options = (deletion ? Indices.DELETION : IndexOptions.MANAGE).with(call.params()::get);
        List<String> ours = divided ? placer.toChange(sides.caller(call.raw()), expression, options) : List.of();
        Message upstream =
                followed(sides.upstream(call.plain(call.raw().body(), call.startsWithIndex() ? LENIENT : Map.of())));
        if ((!upstream.succeeded() && upstream.status() != 404) || (divided && ours.isEmpty())) {
            return Sides.present(call, upstream, Sides.ELASTICSEARCH);
        }
        writes.noteMissed(call, expression, place);
        RawRequest plain = call.plain(call.raw().body());
        Message local = sides.localWhole(divided ? call.on(plain, ours) : plain, UpstreamCaller.Use.DEFINITION);
        return Sides.present(
                call, local.succeeded() && upstream.succeeded() ? upstream : local, Sides.backend(divided, true));
    }

    /** A change to aliases with its indices in the body. Actions take effect together, and so cannot be split. */
    RawResponse aliasActions(Call call) {
        JsonNode body = call.json();
        Stream<JsonNode> actions = body.has("actions")
                ? body.path("actions").valueStream().flatMap(JsonNode::valueStream)
                : Stream.of(body);
        String indices = actions.map(
                        action -> Call.joined(action.has("indices") ? action.path("indices") : action.path("index")))
                .collect(Collectors.joining(","));
        return indices.isEmpty() ? sides.pass(call.raw()) : onIndices(call, indices);
    }

    /** So that the caller's next request is routed by what it has just changed. */
    private Message followed(Message reply) {
        if (reply.succeeded()) {
            briefly(follower::refresh);
        }
        return reply;
    }

    /** Elasticsearch has answered, and trouble in ClickHouse must not keep that answer from the caller. */
    private static void briefly(Runnable work) {
        CompletableFuture.runAsync(work, Thread::startVirtualThread)
                .orTimeout(Mirror.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> {
                    LOG.debug("ClickHouse will catch up later", failure);
                    return null;
                })
                .join();
    }

    /** Elasticsearch keeps every template, policy and pipeline. Indices that only ClickHouse takes need them here too. */
    RawResponse shared(Call call) {
        boolean simulation =
                Stream.of(0, 1, 2).anyMatch(position -> call.after(position).startsWith("_simulate"));
        if (call.onlyLooks() || simulation || !placer.flags().anyOnlyClickHouse()) {
            return sides.pass(call.raw());
        }
        Message reply = sides.upstream(call.raw());
        if (reply.succeeded()) {
            Message local = Message.read(sides.asSystem(call.plain(call.raw().body(), Map.of("create", ""))));
            if (!local.succeeded() && local.status() != 404) {
                String problem = local.problem().replaceAll("[^ -~]|[\"\\\\]", " ");
                LOG.warn(
                        "Elasticsearch took {} {}, which cannot hold for ClickHouse: {}",
                        call.method(),
                        call.raw().uri(),
                        problem);
                reply.headers()
                        .add(
                                "Warning",
                                "299 Logbridge \"this does not hold for indices in ClickHouse: " + problem + "\"");
            }
        }
        return reply.raw();
    }

    private static List<String> names(Place place) {
        return place.local().stream().map(Index::name).toList();
    }
}
