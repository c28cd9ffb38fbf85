package dev.logbridge.compat.benchmark;

import dev.logbridge.compat.support.Backend;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/**
 * A request that can be made at any size, for each limit.
 *
 * @param usual a large size that users really bring. Ten times it is within the limit.
 * @param past a size beyond the limit
 */
public record Oversized(String limit, int usual, int past, IntFunction<Request> ofSize) {
    public static final String INDEX = "sized";
    private static final String SEARCH = "/" + INDEX + "/_search";

    public record Request(String target, Map<String, String> headers, byte[] body) {
        public HttpResponse<byte[]> sendTo(Backend backend) {
            return backend.exchange("POST", target, headers, body);
        }
    }

    public static void prepare(Backend backend) {
        backend.require(
                "POST",
                "/" + INDEX + "/_bulk?refresh",
                repeat(100, "", i -> json("{'index':{}}\n{'n':%d,'k':'v%1$d'}\n".formatted(i))));
        backend.require("PUT", "/large/_doc/1?refresh", json("{'text':'" + "x ".repeat(500_000) + "'}"));
    }

    public static List<Oversized> all() {
        return List.of(
                new Oversized("Body", 5 << 20, 101 << 20, n -> post(SEARCH, "{}" + " ".repeat(n))),
                new Oversized("Body, decompressed", 5 << 20, 101 << 20, n -> gzipped("{}" + " ".repeat(n))),
                new Oversized("Request line", 4000, 70_000, n -> post(SEARCH + "?preference=" + "p".repeat(n), "{}")),
                new Oversized(
                        "JSON tokens", 6000, 10_000_000, n -> query("{'ids':{'values':[" + "1,".repeat(n) + "2]}}")),
                new Oversized(
                        "Nesting of JSON",
                        5,
                        100_000,
                        n -> query("{'bool':{'must':".repeat(n) + "{'match_all':{}}" + "}}".repeat(n))),
                new Oversized(
                        "Nesting in a query string",
                        10,
                        100_000,
                        n -> queryString("(".repeat(n) + "k:a" + ")".repeat(n))),
                new Oversized("Length of a query string", 10_000, 20_000_000, n -> queryString("k:a" + " ".repeat(n))),
                new Oversized(
                        "Words in a query string",
                        100,
                        100_000,
                        n -> queryString(repeat(
                                n / 100, " ", i -> "k:(" + repeat(100, " ", j -> "w" + (100 * i + j)) + ")"))),
                new Oversized(
                        "Words in a match",
                        100,
                        2_000_000,
                        n -> query("{'match':{'k':'" + repeat(n, " ", i -> "w" + i) + "'}}")),
                new Oversized("Clauses in a bool", 100, 1025, n -> query(anyOf(n, i -> "{'term':{'n':" + i + "}}"))),
                new Oversized(
                        "Objects in a search",
                        2,
                        100,
                        n -> query(anyOf(n, i -> anyOf(300, j -> "{'term':{'n':" + (300 * i + j) + "}}")))),
                new Oversized(
                        "Aggregations",
                        50,
                        30_000,
                        n -> aggregations(
                                repeat(n, ",", i -> "'a%d':{'max':{'field':'n','missing':%1$d}}".formatted(i)))),
                new Oversized(
                        "Results of aggregations",
                        2,
                        2000,
                        n -> aggregations(
                                "'a':{'histogram':{'field':'n','interval':1,'extended_bounds':{'min':0,'max':10000}},'aggs':{"
                                        + repeat(n, ",", i -> "'m" + i + "':{'stats':{'field':'n'}}") + "}}")),
                new Oversized(
                        "Percents",
                        100,
                        400_000,
                        n -> aggregations("'a':{'percentiles':{'field':'n','percents':["
                                + repeat(n, ",", i -> "" + 100.0 * i / n) + "]}}")),
                new Oversized(
                        "Sort keys", 10, 100_000, n -> post(SEARCH, "{'sort':[" + repeat(n, ",", _ -> "'n'") + "]}")),
                new Oversized(
                        "Values in terms",
                        6000,
                        70_000,
                        n -> query("{'terms':{'n':[" + repeat(n, ",", i -> "" + i) + "]}}")),
                new Oversized(
                        "Regular expression",
                        50,
                        1001,
                        n -> query("{'regexp':{'k.keyword':'" + "a.".repeat(n / 2) + "b'}}")),
                new Oversized(
                        "Repetitions in one",
                        3,
                        900,
                        n -> query("{'regexp':{'k.keyword':'(a{%d}){%1$d}'}}".formatted(n))),
                new Oversized(
                        "Wildcard",
                        100,
                        5_000_000,
                        n -> query("{'wildcard':{'k.keyword':'" + "ab?d".repeat(n / 4) + "*'}}")),
                new Oversized("Fuzzy term", 50, 100_000, n -> query("{'fuzzy':{'k':'" + "a".repeat(n) + "'}}")),
                new Oversized("Script source", 2000, 70_000, n -> script("true /*" + "x".repeat(n) + "*/")),
                new Oversized("Script nesting", 10, 10_000, n -> script("(".repeat(n) + "true" + ")".repeat(n))),
                new Oversized(
                        "Script steps",
                        10,
                        1_000_000_000,
                        n -> script("long s = 0; for (int i = 0; i < " + n
                                + "; i++) { s += doc[params.f].value } return s > 0")),
                new Oversized("Result window", 1000, 10_001, n -> post(SEARCH, "{'size':" + n + "}")),
                new Oversized(
                        "Buckets",
                        5000,
                        2_000_000_000,
                        n -> aggregations("'a':{'histogram':{'field':'n','interval':1,'extended_bounds':{'min':0,'max':"
                                + n + "}}}")),
                new Oversized(
                        "Searches in one request",
                        50,
                        100_000,
                        n -> post("/" + INDEX + "/_msearch", "{}\n{'size':1}\n".repeat(n))),
                new Oversized("Reply", 5, 10_000, n -> post("/large/_mget", "{'ids':[" + "1,".repeat(n) + "1]}")),
                new Oversized(
                        "Bulk items", 10_000, 5_000_000, n -> post("/many/_bulk", "{'index':{}}\n{}\n".repeat(n))),
                new Oversized(
                        "Indices in a bulk",
                        1000,
                        100_000,
                        n -> post(
                                "/_bulk", repeat(n, "", i -> "{'delete':{'_index':'i%d','_id':'1'}}\n".formatted(i)))),
                new Oversized(
                        "Bytes in a log",
                        1 << 20,
                        90 << 20,
                        n -> log("{'a':[" + repeat(64, ",", _ -> "'" + "word ".repeat(n / 320) + "'") + "]}")),
                new Oversized("Values in a log", 10_000, 10_000_000, n -> log("{'b':[" + "1,".repeat(n) + "1]}")),
                new Oversized(
                        "Fields",
                        1000,
                        400_000,
                        n -> post("/wide/_doc", "{" + repeat(n, ",", i -> "'f" + i + "':1") + "}")),
                new Oversized(
                        "Nesting in a log", 2, 100_000, n -> log("{'c':" + "[".repeat(n) + "1" + "]".repeat(n) + "}")));
    }

    private static Request log(String source) {
        return post("/single/_doc", source);
    }

    private static Request script(String source) {
        return query("{'script':{'script':{'source':'" + source + "','params':{'f':'n'}}}}");
    }

    private static Request queryString(String text) {
        return query("{'query_string':{'query':'" + text + "'}}");
    }

    private static Request query(String query) {
        return post(SEARCH, "{'query':" + query + "}");
    }

    private static Request aggregations(String members) {
        return post(SEARCH, "{'size':0,'aggs':{" + members + "}}");
    }

    private static String anyOf(int count, IntFunction<String> clause) {
        return "{'bool':{'should':[" + repeat(count, ",", clause) + "]}}";
    }

    private static String repeat(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    private static Request post(String target, String body) {
        return new Request(target, Map.of(), json(body).getBytes(StandardCharsets.UTF_8));
    }

    private static Request gzipped(String body) {
        var packed = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(packed)) {
            gzip.write(body.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Request(SEARCH, Map.of("Content-Encoding", "gzip"), packed.toByteArray());
    }

    @Override
    public String toString() {
        return limit;
    }
}
