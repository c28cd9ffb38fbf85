package dev.logbridge.translator.fields;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.platform.View;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.MetaFields;
import dev.logbridge.translator.script.ScriptCompiler;
import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The reply of {@code _field_caps}. The work is done once per distinct mapping, however many indices share it. */
public final class FieldCaps implements Reply {
    private final FieldCapsRequest request;
    private final List<Index> indices;
    private final Map<String, Map<String, Capability>> fields = new TreeMap<>();

    public FieldCaps(FieldCapsRequest request, Targets all) {
        Targets targets = IndexFilter.apply(
                request.indexFilter(), ScriptCompiler.withRuntimeFields(request.runtimeFields(), all));
        this.request = request;
        this.indices = targets.indices();
        targets.scopes().forEach(this::add);
        if (request.includeUnmapped()) {
            fields.values().forEach(types -> targets.scopes().forEach(scope -> addIfUnmapped(types, scope.indices())));
        }
    }

    private void add(FieldScope scope) {
        if (!request.filters().contains("-metadata") && request.types().isEmpty()) {
            for (ListedMetaField field : ListedMetaField.matching(request.patterns())) {
                capability(field.name(), field.name()).add(scope.indices(), field.searchable(), field.aggregatable());
            }
        }
        if (request.filters().contains("+metadata")) {
            return;
        }
        var names = new LinkedHashSet<String>();
        request.patterns().forEach(pattern -> names.addAll(scope.matching(pattern)));
        var parents = new HashSet<String>();
        for (String name : names) {
            scope.field(name)
                    .filter(field -> MetaFields.named(name) == null && isWanted(field, scope))
                    .ifPresent(field -> {
                        capability(name, typeOf(field))
                                .add(scope.indices(), field.searchable(), field.aggregatable())
                                .addMeta(field.definition().path("meta"));
                        for (int dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
                            parents.add(name.substring(0, dot));
                        }
                    });
        }
        if (!request.filters().contains("-parent")) {
            parents.forEach(path -> addParent(path, scope));
        }
    }

    private void addParent(String path, FieldScope scope) {
        if (scope.field(path).isEmpty()) {
            scope.mapping()
                    .object(path)
                    .ifPresent(object -> capability(path, object.nested() ? "nested" : "object")
                            .add(scope.indices(), false, false));
        }
    }

    private boolean isWanted(FieldMapping field, FieldScope scope) {
        boolean excluded =
                (request.filters().contains("-nested") && field.nestedPath().isPresent())
                        || (request.filters().contains("-multifield")
                                && !field.sourcePath().equals(field.name()))
                        || (!request.types().isEmpty() && !request.types().contains(typeOf(field)));
        return !excluded && (request.includeEmpty() || hasValues(field, scope));
    }

    private static boolean hasValues(FieldMapping field, FieldScope scope) {
        View view = scope.targets().view();
        return field.computed().isPresent()
                || scope.indices().stream()
                        .anyMatch(index -> view.fields(index.namespace()).containsKey(field.storedName()));
    }

    private static String typeOf(FieldMapping field) {
        return switch (field.kind()) {
            case CONSTANT_KEYWORD, WILDCARD -> "keyword";
            case MATCH_ONLY_TEXT -> "text";
            case TOKEN_COUNT -> "integer";
            default -> field.typeName();
        };
    }

    private static void addIfUnmapped(Map<String, Capability> types, List<Index> group) {
        if (types.values().stream().noneMatch(capability -> capability.covers(group))) {
            types.computeIfAbsent("unmapped", _ -> new Capability()).add(group, false, false);
        }
    }

    private Capability capability(String field, String type) {
        return fields.computeIfAbsent(field, _ -> new TreeMap<>()).computeIfAbsent(type, _ -> new Capability());
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        Names.write(json, "indices", indices.stream().map(Index::name).sorted());
        json.writeObjectFieldStart("fields");
        for (Map.Entry<String, Map<String, Capability>> field : fields.entrySet()) {
            json.writeObjectFieldStart(field.getKey());
            for (Map.Entry<String, Capability> type : field.getValue().entrySet()) {
                type.getValue().writeTo(json, type.getKey(), field.getValue().size() > 1);
            }
            json.writeEndObject();
        }
        json.writeEndObject();
        json.writeEndObject();
    }
}
