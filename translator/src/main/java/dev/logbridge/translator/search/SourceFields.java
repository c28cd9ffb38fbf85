package dev.logbridge.translator.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Picks fields' values out of a source. It walks the source once, so the cost follows the log's size and not the
 * number of fields that a pattern matches.
 */
final class SourceFields {
    private final Mapping mapping;
    private final Map<String, List<SourceField>> byPath = new HashMap<>();
    private final List<String> unmappedPatterns;

    /** @param withCopies whether {@code copy_to} adds values: it does to stored fields, but not to {@code fields} */
    SourceFields(Mapping mapping, Collection<SourceField> fields, boolean withCopies, List<String> unmappedPatterns) {
        this.mapping = mapping;
        this.unmappedPatterns = unmappedPatterns;
        for (SourceField field : fields) {
            for (String path : withCopies
                    ? mapping.sourcePaths(field.mapping())
                    : List.of(field.mapping().sourcePath())) {
                byPath.computeIfAbsent(path, _ -> new ArrayList<>(2)).add(field);
            }
        }
    }

    boolean isEmpty() {
        return byPath.isEmpty() && unmappedPatterns.isEmpty();
    }

    /** @param ignored the fields whose malformed values were dropped from this log, which show no values */
    Map<String, Reply> read(JsonNode source, List<String> ignored) {
        var found = new LinkedHashMap<String, Reply>();
        visitChildren(source, "", false, found);
        ignored.forEach(found::remove);
        return found;
    }

    private void visitChildren(JsonNode object, String prefix, boolean insideField, Map<String, Reply> found) {
        for (Map.Entry<String, JsonNode> entry : object.properties()) {
            String path = prefix.isEmpty() ? entry.getKey() : prefix + entry.getKey();
            List<SourceField> fields = byPath.getOrDefault(path, List.of());
            for (SourceField field : fields) {
                field.read(entry.getValue(), found);
            }
            boolean mapped = insideField
                    || !fields.isEmpty()
                    || unmappedPatterns.isEmpty()
                    || mapping.field(path).isPresent();
            descend(entry.getValue(), path, mapped, found);
        }
    }

    private void descend(JsonNode value, String path, boolean mapped, Map<String, Reply> found) {
        if (value.isObject()) {
            visitChildren(value, path + ".", mapped, found);
        } else if (value.isArray()) {
            value.forEach(element -> descend(element, path, mapped, found));
        } else if (!mapped
                && !value.isNull()
                && unmappedPatterns.stream().anyMatch(pattern -> Wildcards.matches(pattern, path))) {
            FieldArray.append(found, path, SourceField.asWritten(value));
        }
    }
}
