package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.migration.copy.LogCopy;
import dev.logbridge.gateway.migration.sync.Gaps;
import dev.logbridge.gateway.migration.sync.Mirror;
import dev.logbridge.gateway.migration.sync.Traffic;
import dev.logbridge.gateway.upstream.HttpEndpoint;
import dev.logbridge.gateway.upstream.JsonSlices;
import dev.logbridge.gateway.upstream.Message;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Gives writes to Elasticsearch, which judges them and names their ids, and then mirrors what it did. */
public final class DualWrites {
    private static final Duration AFTER_BREAK = Duration.ofSeconds(1);
    private static final Duration LONGEST_DOUBT = Duration.ofSeconds(30);

    private final Sides sides;
    private final Placer placer;
    private final Mirror mirror;
    private final Gaps gaps;
    private final Traffic traffic;
    private final Clock clock;
    private final Duration afterTimeout;

    public DualWrites(
            Sides sides, Placer placer, Mirror mirror, Gaps gaps, Traffic traffic, Clock clock, Duration timeout) {
        this.sides = sides;
        this.placer = placer;
        this.mirror = mirror;
        this.gaps = gaps;
        this.traffic = traffic;
        this.clock = clock;
        afterTimeout = Collections.min(List.of(timeout.plus(AFTER_BREAK), LONGEST_DOUBT));
    }

    /** @param items what the body holds; none if it could not be read here */
    Message send(Call call, byte[] body, List<WriteItem> items) {
        return traffic.dual(() -> {
            try {
                Message reply = sides.upstream(call.plain(body));
                if (reply.status() >= 500) {
                    doubt(call, items, reply.failure());
                } else if (reply.succeeded()
                        || (reply.status() == 404 && call.method().equals("DELETE") && reply.isJson())) {
                    String refresh = call.params().getOrDefault("refresh", "false");
                    mirror.apply(written(call, items, reply), !refresh.equals("false"));
                }
                return reply;
            } catch (RequestException e) {
                if (!e.type().equals(HttpEndpoint.UNREACHABLE)) {
                    doubt(call, items, e);
                }
                throw e;
            }
        });
    }

    private static List<Mirror.Written> written(Call call, List<WriteItem> items, Message reply) {
        // One item at a time: the tree of a large bulk's reply would take a third of the heap.
        boolean bulk = call.api().equals("_bulk");
        List<byte[]> results = bulk ? JsonSlices.elements(reply.body(), "items") : List.of(reply.body());
        if (!items.isEmpty() && results.size() != items.size()) {
            throw new RequestException(
                    502, "upstream_failed_exception", "expected " + items.size() + " items but got " + results.size());
        }
        boolean transformed = JsonSlices.scalars(reply.body()).has("ingest_took");
        var written = new ArrayList<Mirror.Written>(results.size());
        for (int i = 0; i < results.size(); i++) {
            JsonNode read = reply.withBody(results.get(i)).json();
            JsonNode result = bulk ? read.valueStream().findFirst().orElse(read) : read;
            Mirror.Effect effect = switch (result.path("result").asText()) {
                case "created" -> Mirror.Effect.CREATED;
                case "updated" -> Mirror.Effect.REPLACED;
                case "deleted", "not_found" -> Mirror.Effect.DELETED;
                default ->
                    result.path("status").asInt() >= 500 && result.hasNonNull("_id") ? Mirror.Effect.UNKNOWN : null;
            };
            WriteItem item = items.isEmpty() ? null : items.get(i);
            if (effect == Mirror.Effect.CREATED && item != null && !item.isPut()) {
                // An upsert keeps its routing, so its log is surely gone if it cannot be read back.
                effect = Mirror.Effect.REPLACED;
            }
            if (effect != null) {
                String index = result.path("_index").asText();
                written.add(new Mirror.Written(
                        item == null ? index : item.index(),
                        index,
                        new LogCopy.Key(
                                result.path("_id").asText(), item == null ? call.param("routing") : item.routing()),
                        result.path("_version").asLong(),
                        effect,
                        item == null || transformed ? null : item.source()));
            }
        }
        return written;
    }

    /** Elasticsearch may have made any of these writes, or may yet. */
    private void doubt(Call call, List<WriteItem> items, RequestException failure) {
        long due = clock.millis() + (failure.status() == 504 ? afterTimeout : AFTER_BREAK).toMillis();
        String reason = "Elasticsearch may have made a write that it did not confirm: " + failure.reason();
        if (items.isEmpty()) {
            placer.dual("*").forEach(index -> gaps.add(Gaps.Gap.anywhere(index, reason, due)));
        }
        items.stream().collect(Collectors.groupingBy(WriteItem::index)).forEach((name, some) -> {
            Placer.Destination destination = placer.destination(name);
            // An alias or a pipeline may give a log a routing, without which its id does not find it.
            boolean named = name.equals(destination.index())
                    && call.param("pipeline").isEmpty()
                    && some.stream().allMatch(item -> item.id() != null);
            List<LogCopy.Key> ids = named
                    ? some.stream()
                            .map(item -> new LogCopy.Key(Objects.requireNonNull(item.id()), item.routing()))
                            .distinct()
                            .toList()
                    : List.of();
            if (destination.flag().dual()) {
                gaps.add(new Gaps.Gap(
                        destination.index(), ids, some.stream().allMatch(WriteItem::onlyAdds), reason, due, false));
            }
        });
    }

    /** Elasticsearch does not say which logs it changed by query, so its indices are compared once it has finished. */
    RawResponse byQuery(Call call, String expression) {
        if (placer.dual(expression).isEmpty() && !placer.flags().of(expression).dual()) {
            return sides.pass(call.raw());
        }
        int status = 500;
        try {
            Message reply = sides.upstream(call.raw());
            status = reply.status();
            return reply.raw();
        } finally {
            // Callers who are turned away must not be able to cause work. A conflict or a full queue stops it half way.
            if (!List.of(401, 403, 404, 405, 406).contains(status)) {
                var indices = new TreeSet<>(placer.dual(expression));
                if (indices.isEmpty()) {
                    indices.add(expression);
                }
                indices.forEach(index -> gaps.add(new Gaps.Gap(
                        index, List.of(), false, "logs were changed by [" + call.api() + "]", clock.millis(), true)));
            }
        }
    }
}
