package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that every index has. */
public final class MetaFields {
    /** Names the fields of a log whose malformed values were dropped at the mapping's request. */
    public static final String IGNORED = "_ignored";

    private static final Map<String, FieldMapping> FIELDS = Stream.of(
                    FieldMapping.runtime("_id", FieldKind.ID, null, Expression.Property.ID),
                    FieldMapping.runtime("_index", FieldKind.INDEX, null, Expression.Property.NAMESPACE),
                    constant(FieldKind.TYPE, "_doc"),
                    constant(FieldKind.TIER, "data_hot"),
                    stored(IGNORED, FieldKind.KEYWORD),
                    stored("_routing", FieldKind.OPAQUE),
                    stored("_seq_no", FieldKind.OPAQUE),
                    stored("_version", FieldKind.OPAQUE),
                    stored("_source", FieldKind.OPAQUE),
                    stored("_field_names", FieldKind.OPAQUE))
            .collect(Collectors.toUnmodifiableMap(FieldMapping::name, field -> field));

    private MetaFields() {}

    private static FieldMapping constant(FieldKind kind, String value) {
        return FieldMapping.runtime(kind.typeName(), kind, null, new Expression.Constant(new Value.Text(value)));
    }

    private static FieldMapping stored(String name, FieldKind kind) {
        ObjectNode definition = FieldMapping.typed(name).put("doc_values", false);
        return new FieldMapping(name, kind, definition, Placement.DECLARED, Analyzers.BUILT_IN);
    }

    public static @Nullable FieldMapping named(String name) {
        return FIELDS.get(name);
    }

    public static Collection<FieldMapping> all() {
        return FIELDS.values();
    }
}
