package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.gateway.server.ParsingCost;
import dev.logbridge.gateway.upstream.JsonSlices;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import dev.logbridge.platform.tenant.Headroom;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Routes writes of logs. A bulk request is split by the owner of each item's index, and joined in order. */
public final class Writes {
    private final Placer placer;
    private final Sides sides;
    private final DualWrites dual;
    private final FlagStore flags;
    private final Clock clock;

    public Writes(Placer placer, Sides sides, DualWrites dual, FlagStore flags, Clock clock) {
        this.placer = placer;
        this.sides = sides;
        this.dual = dual;
        this.flags = flags;
        this.clock = clock;
    }

    private boolean nothingIsMigrating() {
        return !placer.flags().anyDual() && !placer.flags().anyOnlyClickHouse();
    }

    RawResponse single(Call call) {
        if (nothingIsMigrating()) {
            return sides.pass(call.raw());
        }
        List<WriteItem> item = List.of(WriteItem.ofSingle(call));
        return placer.destination(call.expression()).flag().onlyClickHouse()
                ? toLocal(call, call.raw(), item)
                : toUpstream(call, item);
    }

    RawResponse bulk(Call call) {
        if (nothingIsMigrating()) {
            return sides.pass(call.raw());
        }
        return Headroom.reserving(ParsingCost.of(call.raw().body(), true), () -> split(call));
    }

    private RawResponse split(Call call) {
        List<WriteItem> items = call.isJson() ? WriteItem.ofBulk(call).orElse(List.of()) : List.of();
        if (items.isEmpty() && placer.flags().anyOnlyClickHouse()) {
            // It must not reach Elasticsearch, which is more lenient in places, and might store logs where nobody
            // reads.
            throw RequestException.illegalArgument(
                    "The bulk request must be lines of JSON, each action followed by its source,"
                            + " and terminated by a newline [\\n]");
        }
        var owners = new HashMap<String, Boolean>();
        Predicate<WriteItem> ours = item -> owners.computeIfAbsent(
                item.index(), name -> placer.destination(name).flag().onlyClickHouse());
        List<WriteItem> here = items.stream().filter(ours).toList();
        if (here.isEmpty()) {
            return toUpstream(call, items);
        }
        if (here.size() == items.size()) {
            return toLocal(call, call.raw(), items);
        }
        long started = clock.millis();
        List<WriteItem> there = items.stream().filter(ours.negate()).toList();
        // If Elasticsearch refuses its part, nothing has been stored here, and the client can send it all again.
        Message upstream = dual.send(call, WriteItem.body(there), there);
        if (!upstream.succeeded()) {
            return upstream.raw();
        }
        Iterator<byte[]> fromThere =
                Sides.items(upstream, "items", there.size()).iterator();
        ObjectNode head = JsonSlices.scalars(upstream.body());
        Iterator<byte[]> fromHere = localItems(call, here, head).iterator();
        List<byte[]> joined = items.stream()
                .map(item -> ours.test(item) ? fromHere.next() : fromThere.next())
                .toList();
        return Sides.present(
                call,
                upstream.withBody(JsonSlices.join(head.put("took", clock.millis() - started), "items", joined)),
                Sides.MIXED);
    }

    /** Sets {@code errors} in the head if any of them failed. */
    private List<byte[]> localItems(Call call, List<WriteItem> items, ObjectNode head) {
        try {
            Message reply = Message.read(toLocal(call, call.plain(WriteItem.body(items)), items))
                    .orThrow();
            if (JsonSlices.scalars(reply.body()).path("errors").asBoolean()) {
                head.put("errors", true);
            }
            return Sides.items(reply, "items", items.size());
        } catch (RuntimeException e) {
            head.put("errors", true);
            ObjectNode error = Sides.itemError(Failures.of(e));
            return items.stream()
                    .map(item -> Sides.bytes(Json.MAPPER
                            .createObjectNode()
                            .set(
                                    item.operation(),
                                    error.deepCopy().put("_index", item.index()).put("_id", item.id()))))
                    .toList();
        }
    }

    /** A pipeline may send a log to another index, so a reply is read whenever that leaves it as it is. */
    private RawResponse toUpstream(Call call, List<WriteItem> items) {
        boolean named = items.isEmpty()
                || items.stream()
                        .map(WriteItem::index)
                        .distinct()
                        .anyMatch(name -> placer.destination(name).flag().dual());
        if (!placer.flags().anyDual()
                || (!named && call.wantsLayout() && call.param("pipeline").isEmpty())) {
            return sides.pass(call.raw());
        }
        return Sides.present(call, dual.send(call, call.raw().body(), items), Sides.ELASTICSEARCH);
    }

    private RawResponse toLocal(Call call, RawRequest request, List<WriteItem> items) {
        Caller caller = sides.caller(request);
        if (call.api().equals("_bulk")) {
            WriteItem.checkReadAlike(items, request.body(), call.expression());
        }
        return writeHere(
                request,
                caller,
                items.stream()
                        .map(WriteItem::use)
                        .max(Comparator.naturalOrder())
                        .orElseThrow(),
                items.stream().map(WriteItem::index).collect(Collectors.toSet()));
    }

    /** @param named the destinations that the request names, which routing has found to be ClickHouse's */
    private RawResponse writeHere(RawRequest request, Caller caller, UpstreamCaller.Use use, Set<String> named) {
        Caller sender = UpstreamCaller.narrow(caller, use, admit(caller, named));
        return sides.local(
                request,
                new RoutedWriter(sender, name -> named.contains(name) ? Optional.empty() : admitSentOn(caller, name)));
    }

    /** For a destination that a pipeline or a script chose. Returns why it is refused. */
    private Optional<RequestException> admitSentOn(Caller caller, String name) {
        Placer.Destination destination = placer.destination(name);
        boolean permitted = UpstreamCaller.mayChange(caller, placer.rightsName(destination));
        if (permitted && !destination.flag().onlyClickHouse()) {
            return Optional.of(RequestException.unsupported(
                    "sending a log from an index that is written to ClickHouse alone to [" + name + "], which is not"));
        }
        return permitted && admit(caller, Set.of(name)).isEmpty()
                ? Optional.empty()
                : Optional.of(new Clearance(caller, Right.WRITE).refusal(Right.WRITE, name));
    }

    /** Call before writes that only ClickHouse takes. Returns the indices that the caller may not create for them. */
    private Set<String> admit(Caller caller, Set<String> names) {
        var unwritable = new HashSet<String>();
        for (String name : names) {
            Placer.Destination destination = placer.destination(name);
            if (!placer.existsHere(name) && !UpstreamCaller.mayCreate(caller, destination.index())) {
                unwritable.add(destination.index());
            } else {
                noteMissed(caller, placer.rightsName(destination), destination.flag());
            }
        }
        return unwritable;
    }

    /** Call before any change to indices that only ClickHouse takes writes for. */
    void noteMissed(Call call, String expression, Place place) {
        Caller caller = sides.caller(call.raw());
        caller.expect(place.rightsNames());
        place.local()
                .forEach(index ->
                        noteMissed(caller, index.rightsName(), placer.flags().of(index)));
        placer.freeNames(expression)
                .forEach(name -> noteMissed(caller, name, placer.flags().of(name)));
    }

    /** The note bars the way back to Elasticsearch, so a caller who has no rights must not be able to leave one. */
    private void noteMissed(Caller caller, String index, Flag flag) {
        if (flag.onlyClickHouse() && UpstreamCaller.mayChange(caller, index)) {
            flags.noteMissedWrite(flag, clock.instant());
        }
    }

    RawResponse byQuery(Call call) {
        Place place = placer.forOwner(call.expression(), call.param("expand_wildcards"));
        placer.checkLookups(call.raw(), call.json(), place);
        if (place.side() == Place.Side.UPSTREAM) {
            return dual.byQuery(call, call.expression());
        }
        if (place.side() == Place.Side.DIVIDED) {
            throw place.refusal(sides.caller(call.raw()));
        }
        noteMissed(call, call.expression(), place);
        return writeHere(call.raw(), sides.caller(call.raw()), UpstreamCaller.Use.WRITE, Set.of());
    }

    RawResponse reindex(Call call) {
        String destination = call.json().at("/dest/index").asText();
        JsonNode source = call.json().path("source");
        if (destination.isEmpty() || nothingIsMigrating()) {
            return sides.pass(call.raw());
        }
        Place from = source.has("remote") ? Place.UPSTREAM : placer.forOwner(Call.joined(source.path("index")), "open");
        if (!source.has("remote")) {
            placer.checkLookups(call.raw(), source, from);
        }
        boolean toHere = placer.destination(destination).flag().onlyClickHouse();
        if (from.side() == Place.Side.UPSTREAM && !toHere) {
            return dual.byQuery(call, destination);
        }
        Caller caller = sides.caller(call.raw());
        if (from.side() != Place.Side.LOCAL || !toHere) {
            throw RequestException.unsupported(
                    "[_reindex] between indices that are written to ClickHouse alone and others");
        }
        return writeHere(call.raw(), caller, UpstreamCaller.Use.WRITE, Set.of(destination));
    }
}
