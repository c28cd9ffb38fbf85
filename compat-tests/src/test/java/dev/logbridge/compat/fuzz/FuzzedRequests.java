package dev.logbridge.compat.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.cases.CaseSeeds;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns bytes into a request for one of the parsers, and says whether the gateway failed on it. */
final class FuzzedRequests {
    private static final String MAPPINGS = """
            {"mappings": {"properties": {"k": {"type": "keyword"}, "t": {"type": "text"}, "n": {"type": "long"},
             "f": {"type": "scaled_float", "scaling_factor": 10}, "d": {"type": "date"}, "dn": {"type": "date_nanos"},
             "ip": {"type": "ip"}, "g": {"type": "geo_point"}, "b": {"type": "boolean"}, "o": {"type": "nested"}}}}""";
    private static final String LOG = """
            {"k":["a","b"],"t":"a b","n":1,"f":1.5,"d":"2027-01-01T00:00:00Z","dn":1,"ip":"::1","g":[1,2],\
            "b":true,"o":[{"x":1}]}""";
    private static final String BULK = """
            [{"index":{"_id":"1","version":2,"version_type":"external"}}, %1$s, {"create":{"routing":"r"}}, %1$s,
             {"update":{"_id":"1","retry_on_conflict":1,"_source":true}}, {"doc":%1$s,"doc_as_upsert":true},
             {"delete":{"_id":"1","if_seq_no":1,"if_primary_term":1}}]""".formatted(LOG);

    /** A fault inside a reply of 200, such as one item of a bulk. */
    private static final Pattern INNER_FAULT = Pattern.compile("\"type\":\"exception\",\"reason\":\"([^\"]*)");

    private final Backend backend;
    private final String index;
    private final List<CaseSeeds.Search> searches;
    private final TreeMutator mutator;
    private final List<String> scripts;
    private final List<String> dates;
    private final List<String> formats;
    private final List<String> zones;
    private final List<String> queryStrings;

    /** @param reason much the same for one cause */
    record Fault(String reason, String request) {}

    /** @param stride 1 starts from every case file, and more from fewer */
    FuzzedRequests(Backend backend, String index, int stride) throws IOException {
        this.backend = backend;
        this.index = index;
        backend.require("PUT", "/" + index, MAPPINGS);
        for (String twin : List.of("-empty", "-writes", "-writes-empty")) {
            backend.require("PUT", "/" + index + twin, MAPPINGS);
        }
        backend.require("PUT", "/" + index + "-writes-empty/_block/write", "");
        backend.require("PUT", "/" + index + "/_doc/1?refresh", LOG);
        searches = CaseSeeds.load(backend, index + "-", stride);
        mutator = new TreeMutator(searches.stream().map(CaseSeeds.Search::body).toList());
        scripts = texts("1", "source", "script");
        dates = texts("now-1d/d", "gte", "gt", "lt", "lte", "from", "to", "min", "max");
        formats = texts("date_optional_time", "format");
        zones = texts("UTC", "time_zone");
        queryStrings = texts("k:a", "query");
    }

    private List<String> texts(String fallback, String... keys) {
        List<String> found = mutator.textsUnder(keys);
        return found.isEmpty() ? List.of(fallback) : found;
    }

    Optional<Fault> attempt(byte[] input) {
        var choices = new Choices(input);
        // With no logs a request is parsed and translated, and costs no statement.
        String twin = choices.below(8) == 7 ? "" : "-empty";
        return switch (choices.below(8)) {
            case 0 -> send("/" + index + "-writes" + twin + "/_bulk", bulk(choices));
            case 1 -> script(index + twin, choices);
            case 2 -> search(index + twin, dateMath(choices));
            case 3 -> search(index + twin, queryString(choices));
            default -> {
                CaseSeeds.Search valid = choices.pick(searches);
                yield search(valid.index() + twin, mutator.mutate(valid.body(), choices));
            }
        };
    }

    private String bulk(Choices choices) {
        boolean asBytes = choices.below(2) == 0;
        var lines = new StringBuilder();
        JsonNode valid = Fixtures.parse(BULK);
        (asBytes ? valid : mutator.mutate(valid, choices))
                .forEach(line -> lines.append(line).append('\n'));
        return asBytes ? damaged(lines.toString(), choices) : lines.toString();
    }

    private Optional<Fault> script(String where, Choices choices) {
        int use = choices.below(3);
        String source = damaged(
                choices.pick(scripts)
                        .replaceAll("doc\\['[^']*'", "doc['" + choices.pick(List.of("n", "k", "d", "f")) + "'"),
                choices);
        ObjectNode body = Json.MAPPER.createObjectNode();
        if (use == 0) {
            body.withObject("/pipeline")
                    .putArray("processors")
                    .addObject()
                    .putObject("script")
                    .put("source", source);
            body.putArray("docs").addObject().set("_source", Fixtures.parse(LOG));
            return send("/_ingest/pipeline/_simulate", body.toString());
        }
        body.withObject(use == 1 ? "/script_fields/a" : "/aggs/a/terms").put("script", source);
        return search(where, body);
    }

    private JsonNode dateMath(Choices choices) {
        ObjectNode body = Json.MAPPER.createObjectNode();
        ObjectNode range = body.withObject("/query/range/" + choices.pick(List.of("d", "dn")));
        int options = choices.below(4);
        String bound = choices.pick(List.of("gt", "lte"));
        String date = choices.pick(dates);
        String format = choices.pick(formats);
        if (options > 1) {
            range.put("time_zone", choices.pick(zones));
        }
        range.put(bound, choices.below(2) == 0 ? date : TreeMutator.spliced(date, choices));
        if (options % 2 == 1) {
            range.put("format", damaged(format, choices));
        }
        return body;
    }

    private JsonNode queryString(Choices choices) {
        ObjectNode body = Json.MAPPER.createObjectNode();
        body.withObject("/query/" + choices.pick(List.of("query_string", "simple_query_string")))
                .put(
                        "query",
                        choices.pick(List.of("", "k:", "n:", "d:", "ip:"))
                                + damaged(choices.pick(queryStrings), choices));
        return body;
    }

    private static String damaged(String text, Choices choices) {
        String damaged = text;
        while (choices.remain()) {
            damaged = TreeMutator.spliced(damaged, choices);
        }
        return damaged;
    }

    private Optional<Fault> search(String where, JsonNode body) {
        return send("/" + where + "/_search", body.toString());
    }

    private Optional<Fault> send(String target, String body) {
        HttpResponse<byte[]> response =
                backend.exchange("POST", target, Map.of(), body.getBytes(StandardCharsets.UTF_8));
        String reply = new String(response.body(), StandardCharsets.UTF_8);
        Matcher inner = INNER_FAULT.matcher(reply);
        // Elasticsearch gives these two a 5xx as well.
        boolean asElasticsearch =
                reply.contains("too_many_buckets_exception") || reply.contains("aggregation_execution_exception");
        if (inner.find()) {
            return Optional.of(new Fault(inner.group(1), target + " " + body));
        }
        return response.statusCode() >= 500 && !asElasticsearch
                ? Optional.of(new Fault(reply, target + " " + body))
                : Optional.empty();
    }
}
