package dev.logbridge.compat.fuzz;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.compat.support.Fixtures;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Changes a valid request as a tree, since nearly every change to its bytes would stop at the JSON parser. */
final class TreeMutator {
    private static final int MOST_CHANGES = 4;
    private static final List<JsonNode> AWKWARD =
            Fixtures.parse("""
            [null, true, false, 0, -1, 1, 2147483647, -2147483648, 4294967296, 9223372036854775807,
             -9223372036854775808, 99999999999999999999, 0.5, -0.0, 1e-320, 1e308, -1e308, "NaN", "Infinity",
             "-Infinity", "", " ", "*", ".", "a.", "_id", "_index", "_score", "_doc", "_source", "_key", "_count", "0",
             "now", "now-99999999999y", "0ms", "1nanos", "999999999999d", "+18:00", "100%", "-100%", "\\u0000",
             "\\ud800", "\\\\", [], [[]], [null], [1, "a"], {}, {"": {}}, [{}]]
            """).valueStream().toList();

    /** An object's member or an array's element. {@code key} is that of the nearest member. */
    private record Place(JsonNode parent, String key, int index) {
        JsonNode get() {
            return parent.isObject() ? parent.get(key) : parent.get(index);
        }

        void set(JsonNode value) {
            if (parent instanceof ObjectNode object) {
                object.set(key, value.deepCopy());
            } else {
                ((ArrayNode) parent).set(index, value.<JsonNode>deepCopy());
            }
        }
    }

    private final List<Place> donors = new ArrayList<>();
    private final Map<String, List<Place>> donorsByKey = new HashMap<>();

    TreeMutator(List<JsonNode> valid) {
        valid.forEach(tree -> collect(tree, "", donors));
        donors.forEach(place ->
                donorsByKey.computeIfAbsent(place.key(), _ -> new ArrayList<>()).add(place));
    }

    /** Every string that valid requests have under one of these keys. */
    List<String> textsUnder(String... keys) {
        return List.of(keys).stream()
                .flatMap(key -> donorsByKey.getOrDefault(key, List.of()).stream())
                .map(Place::get)
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .distinct()
                .toList();
    }

    JsonNode mutate(JsonNode valid, Choices choices) {
        JsonNode tree = valid.deepCopy();
        for (int i = 0; i < MOST_CHANGES && choices.remain(); i++) {
            var places = new ArrayList<Place>();
            collect(tree, "", places);
            if (!places.isEmpty()) {
                change(choices.pick(places), choices);
            }
        }
        return tree;
    }

    private void change(Place place, Choices choices) {
        List<Place> alike = donorsByKey.getOrDefault(place.key(), donors);
        switch (choices.below(8)) {
            case 0, 1 -> place.set(choices.pick(AWKWARD));
            case 2, 3 -> place.set(choices.pick(alike).get());
            case 4 -> place.set(TextNode.valueOf(spliced(place.get().asText(), choices)));
            case 5 -> {
                if (place.parent() instanceof ObjectNode object) {
                    object.remove(place.key());
                }
            }
            default -> {
                if (place.parent() instanceof ObjectNode object
                        && choices.pick(alike).parent() instanceof ObjectNode other) {
                    other.forEachEntry((key, value) -> object.putIfAbsent(key, value.deepCopy()));
                }
            }
        }
    }

    /** Replaces a stretch with the fuzzer's own text, or with an awkward value. */
    static String spliced(String text, Choices choices) {
        int from = choices.below(text.length() + 1);
        int to = Math.min(text.length(), from + choices.below(8));
        String middle = choices.below(4) == 0 ? choices.pick(AWKWARD).asText() : choices.text();
        return text.substring(0, from) + middle + text.substring(to);
    }

    private static void collect(JsonNode node, String key, List<Place> places) {
        node.forEachEntry((name, child) -> {
            places.add(new Place(node, name, 0));
            collect(child, name, places);
        });
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            places.add(new Place(node, key, i));
            collect(node.get(i), key, places);
        }
    }
}
