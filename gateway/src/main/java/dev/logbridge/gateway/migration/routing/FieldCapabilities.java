package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Joins two replies of {@code _field_caps}, each asked with {@code include_unmapped}, as one server would have given them. */
final class FieldCapabilities {
    private static final String UNMAPPED = "unmapped";
    private static final List<String> ABILITIES = List.of("searchable", "aggregatable");

    private final ObjectNode json = Json.MAPPER.createObjectNode();
    private final Set<String> indices = new TreeSet<>();
    private final Map<String, Set<String>> unable = new HashMap<>();

    private FieldCapabilities() {}

    /** What the upstream says of an index that ClickHouse also lists is out of date, and is left out. */
    static ObjectNode join(JsonNode upstream, JsonNode local, boolean includeUnmapped) {
        Set<String> ours = names(local.path("indices"));
        Set<String> all = names(upstream.path("indices"));
        all.addAll(ours);
        var fields = new TreeMap<String, Map<String, FieldCapabilities>>();
        collect(upstream, ours, fields);
        collect(local, Set.of(), fields);
        ObjectNode joined = Json.MAPPER.createObjectNode();
        all.forEach(joined.putArray("indices")::add);
        ObjectNode out = joined.putObject("fields");
        fields.forEach((field, types) -> {
            var unmapped = new FieldCapabilities();
            unmapped.indices.addAll(all);
            types.values().forEach(type -> unmapped.indices.removeAll(type.indices));
            if (includeUnmapped && !unmapped.indices.isEmpty()) {
                unmapped.json.put("type", UNMAPPED).put("searchable", false).put("aggregatable", false);
                types.put(UNMAPPED, unmapped);
            }
            ObjectNode byType = out.putObject(field);
            types.forEach((type, capabilities) -> byType.set(type, capabilities.toJson(types.size() > 1)));
        });
        return joined;
    }

    private static void collect(
            JsonNode reply, Set<String> outdated, Map<String, Map<String, FieldCapabilities>> fields) {
        reply.path("fields")
                .forEachEntry((field, types) -> types.forEachEntry((type, given) -> {
                    Set<String> holders = names(given.has("indices") ? given.path("indices") : reply.path("indices"));
                    boolean onlyOutdated = holders.removeAll(outdated) && holders.isEmpty();
                    if (!type.equals(UNMAPPED) && !onlyOutdated) {
                        fields.computeIfAbsent(field, _ -> new TreeMap<>())
                                .computeIfAbsent(type, _ -> new FieldCapabilities())
                                .add(given, holders);
                    }
                }));
    }

    private void add(JsonNode given, Set<String> holders) {
        indices.addAll(holders);
        given.forEachEntry(json::putIfAbsent);
        for (String ability : ABILITIES) {
            if (!given.path(ability).asBoolean()) {
                json.put(ability, false);
                JsonNode listed = given.path("non_" + ability + "_indices");
                unable.computeIfAbsent(ability, _ -> new TreeSet<>())
                        .addAll(listed.isArray() ? names(listed) : holders);
            }
        }
    }

    private ObjectNode toJson(boolean conflicting) {
        json.remove(List.of("indices", "non_searchable_indices", "non_aggregatable_indices"));
        if (conflicting) {
            indices.forEach(json.putArray("indices")::add);
        }
        unable.forEach((ability, some) -> {
            if (!some.containsAll(indices)) {
                some.forEach(json.putArray("non_" + ability + "_indices")::add);
            }
        });
        return json;
    }

    private static Set<String> names(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).collect(Collectors.toCollection(TreeSet::new));
    }
}
