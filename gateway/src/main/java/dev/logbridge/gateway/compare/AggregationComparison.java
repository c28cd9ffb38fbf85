package dev.logbridge.gateway.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Walks two aggregation results beside the request that defines them. */
final class AggregationComparison {
    private static final int DEFAULT_SAMPLE = 100;

    private final Differences differences;
    private final Search search;
    private final MetricComparison metrics;
    private @Nullable JsonNode sharpened;

    AggregationComparison(Differences differences, Search search) {
        this.differences = differences;
        this.search = search;
        this.metrics = new MetricComparison(differences);
    }

    void compare(String path, JsonNode expected, JsonNode actual) {
        bucket(path, Definition.childrenOf(search.body()), this::sharpened, expected, actual);
    }

    private JsonNode sharpened() {
        if (sharpened == null) {
            sharpened = search.askAgain(Sharpening::apply).path("aggregations");
        }
        return sharpened;
    }

    /** @param exact the same place in the sharpened reply, which is only fetched if something differs */
    private void bucket(String path, JsonNode children, Supplier<JsonNode> exact, JsonNode expected, JsonNode actual) {
        if (expected.equals(actual)) {
            return;
        }
        differences.members(path, expected, actual, (key, at, left, right) -> {
            Optional<Definition> child = left.isObject() ? Definition.find(children, key) : Optional.empty();
            if (child.isPresent()) {
                String name = child.get().name();
                aggregation(
                        at,
                        child.get(),
                        () -> Definition.resultIn(exact.get(), name),
                        withoutStrayMeta(child.get(), left, right),
                        right);
            } else if (key.equals("doc_count_error_upper_bound")) {
                errorBound(at, left, right);
            } else if (key.equals("score")) {
                metrics.rounded(at, left, right);
            } else {
                differences.exactly(at, left, right);
            }
        });
    }

    /** Elasticsearch leaves an empty {@code meta}, which nobody asked for, on an aggregation that it rewrote. */
    private static JsonNode withoutStrayMeta(Definition definition, JsonNode expected, JsonNode actual) {
        boolean stray = !definition.hasMeta()
                && !actual.has("meta")
                && expected.has("meta")
                && expected.get("meta").isEmpty();
        return stray ? expected.<ObjectNode>deepCopy().without("meta") : expected;
    }

    private void aggregation(
            String path, Definition definition, Supplier<JsonNode> exact, JsonNode expected, JsonNode actual) {
        if (definition.kind().equals("top_hits")) {
            topHits(path, definition, exact, expected, actual);
        } else if (isSample(definition, expected)) {
            differences.members(path, expected, actual, (key, at, left, right) -> {
                if (key.equals("doc_count")) {
                    differences.exactly(at, left, right);
                }
            });
        } else if (expected.has("buckets")) {
            buckets(path, definition, exact, expected, actual);
        } else if (expected.has("doc_count")) {
            bucket(path, definition.children(), exact, expected, actual);
        } else {
            metrics.compare(path, definition, exact, expected, actual);
        }
    }

    private static boolean isSample(Definition definition, JsonNode result) {
        return definition.kind().equals("diversified_sampler")
                || (definition.kind().equals("sampler")
                        && result.path("doc_count").asLong()
                                >= definition.options().path("shard_size").asLong(DEFAULT_SAMPLE));
    }

    private void topHits(
            String path, Definition definition, Supplier<JsonNode> exact, JsonNode expected, JsonNode actual) {
        HitComparison.Lookup lookup = _ -> Optional.of(exact.get().at("/hits/hits"))
                .filter(hits -> hits.isArray() && hits.size() < Sharpening.MOST_TOP_HITS);
        differences.members(path, expected, actual, (key, at, left, right) -> {
            if (key.equals("hits")) {
                new HitComparison(differences).compare(at, definition.options(), false, lookup, left, right);
            } else {
                differences.exactly(at, left, right);
            }
        });
    }

    private void buckets(
            String path, Definition definition, Supplier<JsonNode> exact, JsonNode expected, JsonNode actual) {
        List<JsonNode> expectedKeys = keys(expected.path("buckets"));
        List<JsonNode> actualKeys = keys(actual.path("buckets"));
        boolean reordered = !expectedKeys.equals(actualKeys);
        if (reordered && !ranksAgree(definition, exact, expected.path("buckets"), actual.path("buckets"))) {
            int first = (int) IntStream.range(0, Math.min(expectedKeys.size(), actualKeys.size()))
                    .takeWhile(i -> expectedKeys.get(i).equals(actualKeys.get(i)))
                    .count();
            differences.add(path + "/buckets/" + first, outline(expected, first), outline(actual, first));
            return;
        }
        differences.members(path, expected, actual, (key, at, left, right) -> {
            if (key.equals("buckets") && left.isArray()) {
                differences.elements(at, left, right, (_, place, one, other) -> {
                    Supplier<JsonNode> sharp = () -> withKey(exact.get().path("buckets"), other.path("key"));
                    JsonNode counterpart = reordered ? withKey(left, other.path("key")) : one;
                    if (!counterpart.isMissingNode()) {
                        bucket(place, definition.children(), sharp, counterpart, other);
                    } else if (!exact.get().isMissingNode()) {
                        differences.exactly(
                                place + "/doc_count", sharp.get().path("doc_count"), other.path("doc_count"));
                    }
                });
            } else if (key.equals("buckets")) {
                differences.members(
                        at,
                        left,
                        right,
                        (name, place, one, other) -> bucket(
                                place,
                                definition.children(),
                                () -> exact.get().path("buckets").path(name),
                                one,
                                other));
            } else if (key.equals("doc_count_error_upper_bound")) {
                errorBound(at, left, right);
            } else if (!(reordered && key.equals("sum_other_doc_count"))) {
                differences.exactly(at, left, right);
            }
        });
    }

    /**
     * Elasticsearch breaks ties between counts by key, and so must we. But terms ordered by a sum or an estimate may
     * swap where those values lie within their error of each other, and significant terms have no tie-break.
     */
    private boolean ranksAgree(Definition definition, Supplier<JsonNode> exact, JsonNode expected, JsonNode actual) {
        if (expected.size() != actual.size() || Set.copyOf(keys(actual)).size() != actual.size()) {
            return false;
        }
        if (definition.kind().startsWith("significant_")) {
            var trial = new Differences();
            trial.elements(
                    "",
                    expected,
                    actual,
                    (_, at, left, right) ->
                            new MetricComparison(trial).rounded(at, left.path("score"), right.path("score")));
            return trial.list().isEmpty();
        }
        String order = definition.firstOrder();
        if (!definition.kind().equals("terms") || order.startsWith("_")) {
            return false;
        }
        if (IntStream.range(0, expected.size())
                .allMatch(i -> agree(definition, order, expected.get(i), actual.get(i)))) {
            return true;
        }
        // Elasticsearch's own estimates may have misled it, so the order of the exact values is right too.
        List<JsonNode> exactKeys = keys(exact.get().path("buckets"));
        return exactKeys.size() >= actual.size()
                && exactKeys.subList(0, actual.size()).equals(keys(actual));
    }

    private static boolean agree(Definition terms, String order, JsonNode expected, JsonNode actual) {
        JsonNode children = terms.children();
        JsonNode left = expected;
        JsonNode right = actual;
        Definition metric = terms;
        for (String step : order.split(">", -1)) {
            String name = children.has(step) ? step : step.split("[.\\[]", 2)[0];
            metric = Definition.find(children, name).orElse(terms);
            children = metric.children();
            left = Definition.resultIn(left, name);
            right = Definition.resultIn(right, name);
        }
        return expected.path("key").equals(actual.path("key")) || MetricComparison.tie(metric, order, left, right);
    }

    /** Our counts are exact, so a bound of zero is always right. */
    private void errorBound(String path, JsonNode expected, JsonNode actual) {
        if (!actual.isIntegralNumber() || actual.asLong() != 0) {
            differences.exactly(path, expected, actual);
        }
    }

    private static List<JsonNode> keys(JsonNode buckets) {
        return buckets.isArray()
                ? buckets.valueStream().map(bucket -> bucket.path("key")).toList()
                : List.of();
    }

    private static String outline(JsonNode result, int from) {
        return result.path("buckets").size() + " buckets, from here (key=count) "
                + result.path("buckets")
                        .valueStream()
                        .skip(from)
                        .limit(6)
                        .map(bucket -> bucket.path("key") + "=" + bucket.path("doc_count"))
                        .toList();
    }

    private static JsonNode withKey(JsonNode buckets, JsonNode key) {
        return buckets.valueStream()
                .filter(bucket -> bucket.path("key").equals(key))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
