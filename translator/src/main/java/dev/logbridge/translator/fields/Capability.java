package dev.logbridge.translator.fields;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.translator.index.Index;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the indices that give a field one type can do with it. */
final class Capability {
    private final List<List<Index>> indices = new ArrayList<>(1);
    private final List<List<Index>> notSearchable = new ArrayList<>(0);
    private final List<List<Index>> notAggregatable = new ArrayList<>(0);
    private final Map<String, Set<String>> meta = new TreeMap<>();

    Capability add(List<Index> group, boolean searchable, boolean aggregatable) {
        indices.add(group);
        if (!searchable) {
            notSearchable.add(group);
        }
        if (!aggregatable) {
            notAggregatable.add(group);
        }
        return this;
    }

    void addMeta(JsonNode entries) {
        entries.forEachEntry(
                (key, value) -> meta.computeIfAbsent(key, _ -> new TreeSet<>()).add(value.asText()));
    }

    boolean covers(List<Index> group) {
        return indices.stream()
                .anyMatch(covered ->
                        covered.getFirst().name().equals(group.getFirst().name()));
    }

    /** @param conflicting whether other indices give the field another type */
    void writeTo(JsonGenerator json, String type, boolean conflicting) throws IOException {
        json.writeObjectFieldStart(type);
        json.writeStringField("type", type);
        json.writeBooleanField("searchable", notSearchable.isEmpty());
        json.writeBooleanField("aggregatable", notAggregatable.isEmpty());
        if (conflicting) {
            writeNames(json, "indices", indices);
        }
        if (!notSearchable.isEmpty() && notSearchable.size() < indices.size()) {
            writeNames(json, "non_searchable_indices", notSearchable);
        }
        if (!notAggregatable.isEmpty() && notAggregatable.size() < indices.size()) {
            writeNames(json, "non_aggregatable_indices", notAggregatable);
        }
        if (!meta.isEmpty()) {
            json.writeObjectFieldStart("meta");
            for (Map.Entry<String, Set<String>> entry : meta.entrySet()) {
                Names.write(json, entry.getKey(), entry.getValue().stream());
            }
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private static void writeNames(JsonGenerator json, String key, List<List<Index>> groups) throws IOException {
        Names.write(
                json,
                key,
                groups.stream().flatMap(List::stream).map(Index::name).sorted());
    }
}
