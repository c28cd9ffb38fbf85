package dev.logbridge.gateway.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Compares lists of hits. The sort values must agree position by position, and each of our hits must equal the
 * reference's form of the same document. So ties are sets, and at a cut-off any document that belongs there will do.
 */
final class HitComparison {
    private static final Set<String> OWN_ORDERS = Set.of("_doc", "_shard_doc", "_score");

    /** Finds the reference's form of hits that its page does not hold. Empty if it cannot tell. */
    @FunctionalInterface
    interface Lookup {
        Lookup NONE = _ -> Optional.empty();

        Optional<JsonNode> find(List<JsonNode> hits);
    }

    private final Differences differences;

    HitComparison(Differences differences) {
        this.differences = differences;
    }

    void ofSearch(String path, Search search, boolean sampled, JsonNode expected, JsonNode actual) {
        Lookup lookup = hits -> Optional.of(
                        search.askAgain(body -> restrict(body, hits)).at("/hits/hits"))
                .filter(JsonNode::isArray);
        compare(path, search.body(), sampled, lookup, expected, actual);
    }

    private static void restrict(ObjectNode body, List<JsonNode> hits) {
        ArrayNode filters = body.arrayNode();
        ArrayNode ids = filters.addObject().putObject("ids").putArray("values");
        hits.forEach(hit -> ids.add(hit.path("_id").asText()));
        if (body.has("post_filter")) {
            filters.add(body.get("post_filter"));
        }
        body.putObject("post_filter").putObject("bool").set("filter", filters);
        body.remove(List.of("aggs", "aggregations", "from", "search_after", "terminate_after", "slice"));
        body.put("size", 10_000);
    }

    /** @param options the search body, or the definition of top hits or inner hits */
    void compare(String path, JsonNode options, boolean sampled, Lookup lookup, JsonNode expected, JsonNode actual) {
        JsonNode total = expected.path("total");
        boolean complete = total.path("value").asLong(total.asLong(-1))
                        == expected.path("hits").size()
                && !total.path("relation").asText().equals("gte")
                && !sampled;
        differences.members(path, expected, actual, (key, at, left, right) -> {
            switch (key) {
                case "max_score" -> differences.sameKind(at, left, right);
                case "hits" -> page(at, new Page(options, left, complete, sampled), lookup, right);
                default -> differences.exactly(at, left, right);
            }
        });
    }

    private void page(String path, Page page, Lookup lookup, JsonNode actual) {
        JsonNode expected = page.hits();
        if (expected.size() != actual.size()) {
            differences.add(path, "ids " + ids(expected), "ids " + ids(actual));
            return;
        }
        for (int i = 0; i < expected.size(); i++) {
            if (!page.rank(expected.get(i)).equals(page.rank(actual.get(i)))) {
                differences.add(path + "/" + i + "/sort", place(expected.get(i)), place(actual.get(i)));
                return;
            }
        }
        if (!expected.path(0).has("_id")) {
            anonymous(path, page, actual);
            return;
        }
        Map<String, JsonNode> known = byIdentity(expected);
        if (byIdentity(actual).size() != actual.size()) {
            differences.add(path, "each document once", "ids " + ids(actual));
            return;
        }
        List<JsonNode> strangers = actual.valueStream()
                .filter(hit -> !known.containsKey(identity(hit)))
                .toList();
        Optional<JsonNode> found = strangers.isEmpty() || page.complete() ? Optional.empty() : lookup.find(strangers);
        found.ifPresent(hits -> known.putAll(byIdentity(hits)));
        for (int i = 0; i < actual.size(); i++) {
            JsonNode counterpart = known.get(identity(actual.get(i)));
            if (counterpart != null) {
                hit(path + "/" + i, page, counterpart, actual.get(i));
            } else if (found.isPresent() || !page.mayHoldOthersAt(i)) {
                differences.add(path + "/" + i, "ids " + ids(expected), "ids " + ids(actual));
                return;
            }
        }
    }

    /** Hits without ids can only be paired by their content, and only where no cut-off lets the content vary. */
    private void anonymous(String path, Page page, JsonNode actual) {
        List<JsonNode> unpaired = new ArrayList<>(page.hits().valueStream().toList());
        for (int i = 0; i < actual.size(); i++) {
            JsonNode hit = actual.get(i);
            Optional<JsonNode> twin = unpaired.stream()
                    .filter(candidate -> {
                        var trial = new Differences();
                        new HitComparison(trial).hit(path, page, candidate, hit);
                        return trial.list().isEmpty();
                    })
                    .findFirst();
            twin.ifPresent(unpaired::remove);
            if (twin.isEmpty() && !page.mayHoldOthersAt(i)) {
                hit(path + "/" + i, page, unpaired.getFirst(), hit);
                return;
            }
        }
    }

    private void hit(String path, Page page, JsonNode expected, JsonNode actual) {
        differences.members(path, expected, actual, (key, at, left, right) -> {
            switch (key) {
                case "_score", "_seq_no" -> differences.sameKind(at, left, right);
                case "matched_queries", "_ignored" -> differences.asSets(at, left, right);
                case "sort" ->
                    differences.elements(at, left, right, (i, place, one, other) -> {
                        if (OWN_ORDERS.contains(page.sortField(i))) {
                            differences.sameKind(place, one, other);
                        } else {
                            differences.exactly(place, one, other);
                        }
                    });
                case "inner_hits" ->
                    differences.members(at, left, right, (name, place, one, other) -> {
                        JsonNode options = innerHitOptions(page.options(), name);
                        compare(place + "/hits", options, false, Lookup.NONE, one.path("hits"), other.path("hits"));
                    });
                default -> differences.exactly(at, left, right);
            }
        });
    }

    private static JsonNode innerHitOptions(JsonNode body, String name) {
        for (JsonNode owner : body.findParents("inner_hits")) {
            JsonNode given = owner.get("inner_hits");
            for (JsonNode options : given.isArray() ? given : List.of(given)) {
                if (options.path("name").asText(owner.path("path").asText()).equals(name)) {
                    return options;
                }
            }
        }
        return MissingNode.getInstance();
    }

    private static Map<String, JsonNode> byIdentity(JsonNode hits) {
        var map = new HashMap<String, JsonNode>();
        hits.forEach(hit -> map.put(identity(hit), hit));
        return map;
    }

    private static String identity(JsonNode hit) {
        return hit.path("_index") + "/" + hit.path("_id") + "/" + hit.path("_nested");
    }

    private static List<String> ids(JsonNode hits) {
        return hits.valueStream().map(hit -> hit.path("_id").asText()).toList();
    }

    private static String place(JsonNode hit) {
        return hit.path("sort") + " (id " + hit.path("_id").asText() + ")";
    }

    /** The reference's hits, and what the request says of their order. */
    private static final class Page {
        private final JsonNode options;
        private final JsonNode hits;
        private final boolean complete;
        private final List<String> sortFields;
        private final int sharedKeys;

        Page(JsonNode options, JsonNode hits, boolean complete, boolean sampled) {
            this.options = options;
            this.hits = hits;
            this.complete = complete;
            this.sortFields = Search.sortOf(options)
                    .valueStream()
                    .map(key ->
                            key.isObject() && !key.isEmpty() ? key.fieldNames().next() : key.asText())
                    .toList();
            this.sharedKeys = sampled
                    ? 0
                    : (int) sortFields.stream()
                            .takeWhile(field -> !OWN_ORDERS.contains(field))
                            .count();
        }

        JsonNode options() {
            return options;
        }

        JsonNode hits() {
            return hits;
        }

        boolean complete() {
            return complete;
        }

        String sortField(int position) {
            return position < sortFields.size() ? sortFields.get(position) : "";
        }

        /** The sort values that mean the same on both servers. Hits of equal rank are ties. */
        List<JsonNode> rank(JsonNode hit) {
            return hit.path("sort").valueStream().limit(sharedKeys).toList();
        }

        boolean mayHoldOthersAt(int position) {
            List<JsonNode> rank = rank(hits.get(position));
            return !complete
                    && (options.has("collapse")
                            || rank.equals(rank(hits.get(0)))
                            || rank.equals(rank(hits.get(hits.size() - 1))));
        }
    }
}
