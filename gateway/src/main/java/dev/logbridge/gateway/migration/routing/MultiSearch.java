package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.MultiSearchParser;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.migration.shadow.Shadow;
import dev.logbridge.gateway.server.ParsingCost;
import dev.logbridge.gateway.upstream.JsonSlices;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import dev.logbridge.platform.tenant.Headroom;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits {@code _msearch} by where each search belongs, and joins the answers in order. */
final class MultiSearch {
    private static final class Item {
        String lines;
        Place place = Place.UPSTREAM;
        byte @Nullable [] answer;

        Item(String header, String body) {
            lines = header + "\n" + body + "\n";
        }

        boolean isAt(Place.Side... sides) {
            return answer == null && List.of(sides).contains(place.side());
        }
    }

    private final Call call;
    private final Searches searches;
    private final Sides sides;
    private final List<Item> items = new ArrayList<>();
    private final long started = System.nanoTime();

    private MultiSearch(Call call, Searches searches, Sides sides) {
        this.call = call;
        this.searches = searches;
        this.sides = sides;
    }

    static RawResponse answer(Call call, Searches searches, Sides sides) {
        return new MultiSearch(call, searches, sides).answer();
    }

    private RawResponse answer() {
        if (!split() || items.stream().allMatch(item -> item.isAt(Place.Side.UPSTREAM))) {
            return sides.pass(call.raw());
        }
        if (items.stream().allMatch(item -> item.isAt(Place.Side.UPSTREAM, Place.Side.SHADOW))) {
            List<Shadow.@Nullable Sample> samples = samples(items);
            return searches.shadow().watchEach(samples, sides.pass(call.raw()));
        }
        if (items.stream().allMatch(item -> item.isAt(Place.Side.LOCAL))) {
            return sides.local(call.withBody(body(items)), UpstreamCaller.Use.READ);
        }
        List<Item> ours = at(Place.Side.LOCAL, Place.Side.LOCAL_FIRST);
        List<Item> theirs = at(Place.Side.UPSTREAM, Place.Side.SHADOW, Place.Side.NOT_READY);
        at(Place.Side.NOT_READY).forEach(item -> searches.countFallback(item.place, Searches.NOT_READY));
        CompletableFuture<Optional<Message>> first =
                CompletableFuture.supplyAsync(() -> askUpstream(theirs), Thread::startVirtualThread);
        Message local = ours.isEmpty() ? null : askLocal(ours);
        List<Item> failed =
                at(Place.Side.LOCAL_FIRST).stream().filter(ours::contains).toList();
        Optional<Message> second = askUpstream(failed);
        Optional<Message> upstream = first.join().or(() -> second);
        boolean fromHere = ours.size() > failed.size();
        if (upstream.isPresent() && !upstream.get().succeeded() && !fromHere) {
            return upstream.get().raw();
        }
        if (local != null && !local.succeeded() && upstream.isEmpty()) {
            return local.raw();
        }
        HttpHeaders headers = Stream.concat(upstream.stream(), Stream.ofNullable(local))
                .filter(Message::succeeded)
                .findFirst()
                .map(Message::headers)
                .orElseGet(Sides::jsonHeaders);
        ObjectNode head =
                Json.MAPPER.createObjectNode().put("took", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started));
        byte[] joined = JsonSlices.join(
                head,
                "responses",
                items.stream().map(item -> Objects.requireNonNull(item.answer)).toList());
        return Sides.present(
                call,
                new Message(200, headers, joined),
                Sides.backend(upstream.isPresent(), fromHere || upstream.isEmpty()));
    }

    /** Returns false if the body is left for the upstream to judge. */
    private boolean split() {
        byte[] body = call.raw().body();
        try {
            return Headroom.reserving(ParsingCost.of(body, false), () -> {
                MultiSearchParser.split(body).forEach(this::add);
                return true;
            });
        } catch (RequestException e) {
            if (e.status() == 401) {
                throw e;
            }
            searches.refuseIfItMatters(call, e);
            return false;
        }
    }

    private void add(MultiSearchParser.Lines lines) {
        ObjectNode header = object(lines.header());
        ObjectNode body = object(lines.search());
        var item = new Item(header.toString(), lines.searchText());
        items.add(item);
        try {
            item.place = place(header, body);
            String named = Call.joined(header.path("index"));
            String tailored = searches.tailored(named, item.place);
            if (!tailored.equals(named)) {
                item.lines = header.put("index", tailored) + "\n" + lines.searchText() + "\n";
            }
        } catch (RequestException e) {
            if (e.status() == 401) {
                throw e;
            }
            item.answer = Sides.bytes(Sides.itemError(e));
        }
    }

    private static ObjectNode object(JsonValue line) {
        if (line.node() instanceof ObjectNode object) {
            return object;
        }
        throw RequestException.parsing("each line of a multi-search must be an object");
    }

    private Place place(JsonNode header, JsonNode body) {
        if (body.has("pit")) {
            return searches.placeOfPointInTime(call, body);
        }
        String expression = Call.joined(header.has("indices") ? header.path("indices") : header.path("index"));
        String wildcards = Call.joined(header.path("expand_wildcards"));
        Place place = searches.place(
                call,
                expression.isEmpty() ? call.expression() : expression,
                wildcards.isEmpty() ? call.param("expand_wildcards") : wildcards,
                body,
                false);
        if (place.side() == Place.Side.DIVIDED) {
            throw searches.divided(call, place);
        }
        return place.side() == Place.Side.SHADOW && !call.after(0).isEmpty() ? Place.UPSTREAM : place;
    }

    private List<Item> at(Place.Side... wanted) {
        return items.stream().filter(item -> item.isAt(wanted)).toList();
    }

    /** Leaves unanswered the searches that should fall back. */
    private Message askLocal(List<Item> some) {
        Message reply = sides.localWhole(request(some), UpstreamCaller.Use.READ);
        List<byte[]> answers = answers(reply, some.size());
        for (int i = 0; i < some.size(); i++) {
            Item item = some.get(i);
            if (item.place.side() == Place.Side.LOCAL_FIRST
                    && JsonSlices.scalars(answers.get(i)).path("status").asInt() >= 300) {
                searches.countFallback(
                        item.place, reply.withBody(answers.get(i)).problem());
            } else {
                item.answer = answers.get(i);
            }
        }
        return reply;
    }

    private Optional<Message> askUpstream(List<Item> some) {
        if (some.isEmpty()) {
            return Optional.empty();
        }
        RawRequest request = request(some);
        Message reply;
        List<byte[]> answers;
        try {
            reply = Message.readWithinLimits(searches.shadow().watchEach(samples(some), sides.pass(request)));
            answers = answers(reply, some.size());
        } catch (RequestException e) {
            reply = Message.read(sides.failure(request, e));
            answers = answers(reply, some.size());
        }
        for (int i = 0; i < some.size(); i++) {
            some.get(i).answer = answers.get(i);
        }
        return Optional.of(reply);
    }

    private List<Shadow.@Nullable Sample> samples(List<Item> some) {
        var samples = new ArrayList<Shadow.@Nullable Sample>();
        for (Item item : some) {
            boolean shadowed =
                    item.place.side() == Place.Side.SHADOW && !call.params().containsKey("filter_path");
            samples.add(
                    shadowed
                            ? searches.sample(
                                    call,
                                    item.place,
                                    Question.post(call.raw().uri(), item.lines)
                                            .searches()
                                            .getFirst())
                            : null);
        }
        return samples;
    }

    private RawRequest request(List<Item> some) {
        return call.plain(body(some));
    }

    private static byte[] body(List<Item> some) {
        return some.stream()
                .map(item -> item.lines)
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.UTF_8);
    }

    private static List<byte[]> answers(Message reply, int count) {
        return reply.succeeded()
                ? Sides.items(reply, "responses", count)
                : Collections.nCopies(count, Sides.bytes(Sides.itemError(reply.failure())));
    }
}
