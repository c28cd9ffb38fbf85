package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.upstream.JsonSlices;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Routes reads by id to the side that takes the index's writes. Their sequence numbers are for conditional writes,
 * and mean nothing on the other side.
 */
record Gets(Placer placer, Sides sides) {
    RawResponse single(Call call) {
        return isOurs(call.expression()) ? sides.local(call.raw(), UpstreamCaller.Use.READ) : sides.pass(call.raw());
    }

    /** For a request whose query may read other indices. */
    RawResponse withQuery(Call call) {
        placer.checkLookups(call.raw(), call.json(), isOurs(call.expression()) ? Place.LOCAL : Place.UPSTREAM);
        return single(call);
    }

    private boolean isOurs(String name) {
        return !name.isEmpty() && placer.forOwner(name, "").side() == Place.Side.LOCAL;
    }

    RawResponse multiple(Call call) {
        var docs = new ArrayList<JsonNode>();
        call.json()
                .forEachEntry((key, values) -> values.forEach(value -> docs.add(
                        key.equals("ids") ? Json.MAPPER.createObjectNode().set("_id", value) : value)));
        var owners = new HashMap<String, Boolean>();
        Predicate<JsonNode> ours =
                doc -> owners.computeIfAbsent(doc.path("_index").asText(call.expression()), this::isOurs);
        Map<Boolean, List<JsonNode>> parts = docs.stream().collect(Collectors.partitioningBy(ours));
        List<JsonNode> here = parts.getOrDefault(true, List.of());
        List<JsonNode> there = parts.getOrDefault(false, List.of());
        if (here.isEmpty() || there.isEmpty()) {
            return here.isEmpty() ? sides.pass(call.raw()) : sides.local(call.raw(), UpstreamCaller.Use.READ);
        }
        Message upstream = Message.readWithinLimits(sides.pass(request(call, there)));
        Message local =
                upstream.succeeded() ? sides.localWhole(request(call, here), UpstreamCaller.Use.READ) : upstream;
        if (!local.succeeded()) {
            return local.raw();
        }
        Iterator<byte[]> fromHere = Sides.items(local, "docs", here.size()).iterator();
        Iterator<byte[]> fromThere = Sides.items(upstream, "docs", there.size()).iterator();
        List<byte[]> joined = docs.stream()
                .map(doc -> ours.test(doc) ? fromHere.next() : fromThere.next())
                .toList();
        return Sides.present(
                call, upstream.withBody(JsonSlices.join(Json.MAPPER.createObjectNode(), "docs", joined)), Sides.MIXED);
    }

    private static RawRequest request(Call call, List<JsonNode> docs) {
        ObjectNode body = Json.MAPPER.createObjectNode();
        body.putArray("docs").addAll(docs);
        return call.plain(Sides.bytes(body));
    }
}
