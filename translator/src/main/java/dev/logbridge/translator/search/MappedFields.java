package dev.logbridge.translator.search;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.FieldRequest;
import dev.logbridge.dsl.search.HitOptions;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.ValueFormat;
import dev.logbridge.translator.mapping.Wildcards;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** What {@code stored_fields}, {@code docvalue_fields} and {@code fields} come to under one mapping. */
final class MappedFields {
    private final FieldScope scope;
    private final ToIntFunction<Expression> slots;
    private final SourceFields stored;
    private final List<DocValueField> docValues = new ArrayList<>();
    private final Map<String, DocValueField> computed = new LinkedHashMap<>();
    private final SourceFields fromSource;

    /** @param slots asks the platform for an expression with each hit, and tells where its values will be */
    MappedFields(HitOptions options, FieldScope scope, ToIntFunction<Expression> slots) {
        this.scope = scope;
        this.slots = slots;
        this.stored = planStored(options.storedFields());
        planDocValues(options.docValueFields());
        this.fromSource = planFields(options.fields());
    }

    boolean readsSource() {
        return !stored.isEmpty() || !fromSource.isEmpty();
    }

    boolean sourceEnabled() {
        return scope.mapping().sourceEnabled();
    }

    /** @param source needed only if {@link #readsSource} */
    Map<String, Reply> read(Hit hit, @Nullable JsonNode source, List<String> ignored) {
        Map<String, Reply> fields =
                source == null || stored.isEmpty() ? new LinkedHashMap<>() : stored.read(source, ignored);
        for (DocValueField field : docValues) {
            field.addTo(fields, hit);
        }
        if (source != null && !fromSource.isEmpty()) {
            fields.putAll(fromSource.read(source, ignored));
        }
        for (DocValueField field : computed.values()) {
            fields.remove(field.name());
            field.addTo(fields, hit);
        }
        return fields;
    }

    private SourceFields planStored(List<String> patterns) {
        var fields = new LinkedHashMap<String, SourceField>();
        for (String pattern : patterns) {
            if (scope.mapping().object(pattern).isPresent()
                    && scope.field(pattern).isEmpty()) {
                throw RequestException.illegalArgument("field [" + pattern + "] isn't a leaf field");
            }
            forEachMatch(pattern, (name, field) -> {
                if (field.stored() && field.computed().isEmpty()) {
                    fields.put(name, new SourceField(name, field, null));
                }
            });
        }
        return new SourceFields(scope.mapping(), fields.values(), true, List.of());
    }

    private void planDocValues(List<FieldRequest> requests) {
        int named = 0;
        for (FieldRequest request : requests) {
            named += names(request.pattern()).size();
            forEachMatch(request.pattern(), (name, field) -> docValues.add(docValue(name, field, request.format())));
        }
        IndexLimit.DOC_VALUE_FIELDS.check(scope.indices(), named);
    }

    /** Where patterns overlap, the last one decides the format. */
    private SourceFields planFields(List<FieldRequest> requests) {
        if (!requests.isEmpty() && !sourceEnabled()) {
            throw RequestException.illegalArgument("Unable to retrieve the requested [fields] since _source is disabled"
                    + " in the mappings for index ["
                    + scope.indices().getFirst().name() + "]");
        }
        var fields = new LinkedHashMap<String, SourceField>();
        for (FieldRequest request : requests) {
            forEachMatch(request.pattern(), (name, field) -> {
                if (field.computed().isEmpty()) {
                    fields.put(name, new SourceField(name, field, request.format()));
                } else if (!field.kind().isMeta()) {
                    computed.put(name, docValue(name, field, request.format()));
                }
            });
        }
        List<String> unmapped = requests.stream()
                .filter(FieldRequest::includeUnmapped)
                .map(FieldRequest::pattern)
                .toList();
        return new SourceFields(scope.mapping(), fields.values(), false, unmapped);
    }

    private DocValueField docValue(String name, FieldMapping field, @Nullable String format) {
        return new DocValueField(
                name, slots.applyAsInt(scope.values(field)), ValueFormat.of(field, format, ZoneOffset.UTC));
    }

    private List<String> names(String pattern) {
        return Wildcards.isPattern(pattern) ? scope.matching(pattern) : List.of(pattern);
    }

    private void forEachMatch(String pattern, BiConsumer<String, FieldMapping> action) {
        for (String name : names(pattern)) {
            scope.field(name).ifPresent(field -> action.accept(name, field));
        }
    }
}
