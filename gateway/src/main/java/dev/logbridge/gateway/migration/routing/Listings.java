package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.gateway.http.Columns;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.mapping.Wildcards;
import io.netty.handler.codec.http.HttpHeaders;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Joins what both sides say of their indices and fields, where some indices are written to ClickHouse alone. */
record Listings(Placer placer, Sides sides, Searches searches, Dialect dialect) {
    private static final Pattern QUANTITY = Pattern.compile("(\\d+(?:\\.\\d+)?)(b|kb|mb|gb|tb|pb)?");

    RawResponse fieldCapabilities(Call call) {
        if (placer.flags().all().isEmpty()) {
            return sides.pass(call.raw());
        }
        Place place = searches.place(
                call, call.expression(), call.param("expand_wildcards"), MissingNode.getInstance(), false);
        if (place.side() != Place.Side.DIVIDED) {
            return searches.answer(call, place);
        }
        List<String> owned = owned(call.expression(), call);
        RawRequest request = call.plain(
                call.raw().body(),
                Map.of("ignore_unavailable", "true", "include_unmapped", dialect.major() >= 7 ? "true" : ""));
        Message upstream = sides.upstream(request);
        if (!upstream.succeeded() || owned.isEmpty()) {
            return upstream.raw();
        }
        Message local = sides.localWhole(call.on(request, owned), UpstreamCaller.Use.READ);
        if (!local.succeeded()) {
            return local.raw();
        }
        boolean unmapped = Request.bool(call.params(), "include_unmapped", false);
        return Sides.present(
                call, upstream.withBody(FieldCapabilities.join(upstream.json(), local.json(), unmapped)), Sides.MIXED);
    }

    private List<String> owned(String expression, Call call) {
        return placer.forOwner(expression, call.param("expand_wildcards")).local().stream()
                .map(Index::name)
                .toList();
    }

    /** {@code _resolve/index} and {@code _data_stream}, whose arrays hold things with names. */
    RawResponse named(Call call, String expression) {
        Place place = placer.forOwner(expression, call.param("expand_wildcards"));
        if (place.side() == Place.Side.UPSTREAM) {
            return sides.pass(call.raw());
        }
        Message upstream = sides.upstream(call.plain(new byte[0]));
        if (!upstream.succeeded() && upstream.status() != 404) {
            return upstream.raw();
        }
        Message local = sides.localWhole(call.plain(new byte[0]), UpstreamCaller.Use.DEFINITION);
        if (!local.succeeded() || !upstream.succeeded()) {
            return local.succeeded()
                    ? Sides.present(call, local, Sides.CLICKHOUSE)
                    : Sides.present(call, upstream, Sides.ELASTICSEARCH);
        }
        Set<String> ours = place.local().stream()
                .flatMap(index ->
                        Stream.concat(Stream.of(index.name(), index.dataStream()), index.aliases().keySet().stream()))
                .collect(Collectors.toSet());
        ObjectNode joined = Json.MAPPER.createObjectNode();
        JsonNode here = local.json();
        upstream.json().forEachEntry((kind, theirs) -> {
            var byName = new TreeMap<String, JsonNode>();
            theirs.forEach(entry -> byName.put(entry.path("name").asText(), entry));
            here.path(kind)
                    .valueStream()
                    .filter(entry -> ours.contains(entry.path("name").asText()))
                    .forEach(entry -> byName.merge(
                            entry.path("name").asText(),
                            entry,
                            (there, own) -> kind.equals("aliases") ? bothTargets(there, own) : own));
            joined.putArray(kind).addAll(byName.values());
        });
        return Sides.present(call, upstream.withBody(joined), Sides.MIXED);
    }

    private static JsonNode bothTargets(JsonNode theirs, JsonNode ours) {
        ObjectNode alias = theirs.deepCopy();
        Stream.of(theirs, ours)
                .flatMap(side -> side.path("indices").valueStream())
                .map(JsonNode::asText)
                .distinct()
                .sorted()
                .forEach(alias.putArray("indices")::add);
        return alias;
    }

    /** The tables of {@code _cat} that have an index in each row. */
    RawResponse table(Call call) {
        String expression = call.after(0).equals("aliases") ? "" : call.after(1);
        Place place = placer.forOwner(expression, "all");
        if (place.side() == Place.Side.UPSTREAM || call.params().containsKey("help")) {
            return sides.pass(call.raw());
        }
        List<String> sortKeys =
                call.param("s").isEmpty() ? List.of() : List.of(call.param("s").split(",", -1));
        List<String> extra = Stream.concat(Stream.of("index"), sortKeys.stream().map(Listings::column))
                .toList();
        String asked = call.param("h").isEmpty() ? defaultColumns(call) : call.param("h");
        RawRequest request =
                call.plain(new byte[0], Map.of("format", "json", "s", "", "h", asked + "," + String.join(",", extra)));
        Message upstream = sides.upstream(request);
        if (!upstream.succeeded() && upstream.status() != 404) {
            return upstream.raw();
        }
        Message local = sides.localWhole(request, UpstreamCaller.Use.STATISTICS);
        if (!local.succeeded() && (local.status() != 404 || !upstream.succeeded())) {
            return local.raw();
        }
        Set<String> owned = place.local().stream().map(Index::name).collect(Collectors.toSet());
        var rows = new ArrayList<JsonNode>();
        rows(upstream)
                .filter(row -> !owned.contains(row.path("index").asText()))
                .forEach(rows::add);
        rows(local).filter(row -> owned.contains(row.path("index").asText())).forEach(rows::add);
        sortKeys.reversed().forEach(key -> rows.sort(order(key)));
        List<String> columns = rows.stream()
                .flatMap(row -> row.properties().stream())
                .map(Map.Entry::getKey)
                .distinct()
                .filter(name ->
                        Arrays.stream(asked.split(",", -1)).anyMatch(pattern -> Wildcards.matches(pattern, name)))
                .toList();
        return render(call, upstream, columns, rows);
    }

    /** Columns are named, so that one that is only sorted by can be added. */
    private String defaultColumns(Call call) {
        Message sample = sides.upstream(call.plain(new byte[0], Map.of("format", "json", "s", "")));
        JsonNode row = rows(sample)
                .findFirst()
                .or(() -> rows(sides.localWhole(
                                call.plain(new byte[0], Map.of("format", "json", "s", "")),
                                UpstreamCaller.Use.STATISTICS))
                        .findFirst())
                .orElse(MissingNode.getInstance());
        return row.properties().stream().map(Map.Entry::getKey).collect(Collectors.joining(","));
    }

    private static Stream<JsonNode> rows(Message reply) {
        return reply.succeeded() ? reply.json().valueStream() : Stream.empty();
    }

    private static String column(String sortKey) {
        return sortKey.replaceFirst(":(asc|desc)$", "");
    }

    private static Comparator<JsonNode> order(String key) {
        Comparator<JsonNode> ascending = Comparator.comparing(
                row -> row.path(column(key)).asText(""),
                Comparator.comparingDouble(Listings::quantity).thenComparing(Comparator.naturalOrder()));
        return key.endsWith(":desc") ? ascending.reversed() : ascending;
    }

    private static double quantity(String cell) {
        Matcher parts = QUANTITY.matcher(cell);
        if (!parts.matches()) {
            return -1;
        }
        int scale = parts.group(2) == null ? 0 : "bkmgtp".indexOf(parts.group(2).charAt(0));
        return Double.parseDouble(parts.group(1)) * Math.pow(1024, scale);
    }

    private static RawResponse render(Call call, Message upstream, List<String> columns, List<JsonNode> rows) {
        String format = call.param("format");
        if (format.isEmpty()
                ? call.raw().headers().get("Accept", "").matches("application/[^,]*json[^,]*")
                : !format.matches("te?xt")) {
            ArrayNode table = Json.MAPPER.createArrayNode();
            rows.forEach(row -> {
                ObjectNode shown = table.addObject();
                columns.forEach(name -> shown.set(name, row.get(name)));
            });
            return Sides.present(call, new Message(200, upstream.headers(), Sides.bytes(table)), Sides.MIXED);
        }
        var lines = new ArrayList<List<String>>();
        if (Request.bool(call.params(), "v", false)) {
            lines.add(columns);
        }
        rows.forEach(row -> lines.add(
                columns.stream().map(name -> row.path(name).asText("")).toList()));
        HttpHeaders headers = upstream.headers().set("Content-Type", "text/plain; charset=UTF-8");
        return Sides.present(
                call, new Message(200, headers, Columns.align(lines).getBytes(StandardCharsets.UTF_8)), Sides.MIXED);
    }
}
