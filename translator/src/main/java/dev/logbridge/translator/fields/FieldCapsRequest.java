package dev.logbridge.translator.fields;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.script.RuntimeField;
import java.util.List;
import java.util.Set;

/**
 * @param filters such as {@code -metadata}
 * @param types the only types to report; empty for all
 */
public record FieldCapsRequest(
        List<String> patterns,
        boolean includeUnmapped,
        boolean includeEmpty,
        Set<String> filters,
        Set<String> types,
        Query indexFilter,
        List<RuntimeField> runtimeFields) {
    private static final Set<String> FILTERS = Set.of("+metadata", "-metadata", "-parent", "-nested", "-multifield");

    public FieldCapsRequest {
        if (patterns.isEmpty()) {
            throw RequestException.illegalArgument("specified fields can't be null or empty");
        }
        if (!FILTERS.containsAll(filters)) {
            throw RequestException.unsupported("[filters] of " + filters + " in [_field_caps]");
        }
    }
}
