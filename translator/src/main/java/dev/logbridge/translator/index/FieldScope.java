package dev.logbridge.translator.index;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.IndexSettings;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Those indices of a search that have the same mapping, so that one translation of a query serves them all. */
public final class FieldScope {
    private final Targets targets;

    FieldScope(Targets targets) {
        this.targets = targets;
    }

    /** The search, limited to these indices. */
    public Targets targets() {
        return targets;
    }

    public List<Index> indices() {
        return targets.indices();
    }

    public Mapping mapping() {
        return indices().getFirst().mapping();
    }

    /** Only the {@code index.query} settings and the limits on searches are sure to be those of every index here. */
    public IndexSettings settings() {
        return indices().getFirst().settings();
    }

    public Optional<FieldMapping> field(String name) {
        return Optional.ofNullable(targets.runtimeFields().get(name))
                .or(() -> mapping().field(name));
    }

    public List<String> matching(String pattern) {
        List<String> mapped = mapping().matching(pattern);
        if (targets.runtimeFields().isEmpty()) {
            return mapped;
        }
        var names = new TreeSet<>(mapped);
        targets.runtimeFields().keySet().stream()
                .filter(name -> Wildcards.matches(pattern, name))
                .forEach(names::add);
        return List.copyOf(names);
    }

    /** The patterns of the fields that a query searches when it names none. */
    public List<String> defaultFields() {
        List<String> configured = settings().list("index.query.default_field");
        return configured.isEmpty() ? List.of("*") : configured;
    }

    /** The types of the values that did not fit the field, which are stored under the same name. */
    public Set<FieldType> otherTypes(FieldMapping field) {
        if (field.computed().isPresent()) {
            return Set.of();
        }
        Set<FieldType> types = EnumSet.noneOf(FieldType.class);
        for (Index index : indices()) {
            types.addAll(targets.storedTypes(index, field.storedName()));
        }
        types.remove(field.kind().storedAs());
        return types;
    }

    /** The values that a query tests: tokens, for text. */
    public Expression read(FieldMapping field) {
        return field.computed().orElseGet(() -> {
            boolean metFractions = field.kind().family() == FieldKind.Family.WHOLE
                    && otherTypes(field).contains(FieldType.DOUBLE);
            return new Expression.Field(
                    field.storedName(),
                    metFractions ? FieldType.DOUBLE : field.kind().storedAs());
        });
    }

    /** The values that sorts, scripts and aggregations see. A log's strings and addresses count once each. */
    public Expression values(FieldMapping field) {
        if (field.computed().isPresent()) {
            return read(field);
        }
        if (!field.aggregatable() || field.kind() == FieldKind.BINARY) {
            throw notAggregatable(field);
        }
        boolean mayRepeat = switch (field.kind().family()) {
            case TEXT -> true;
            case KEYWORD, IP -> targets.isMultiValued(field.name());
            default -> false;
        };
        return mayRepeat ? new Expression.Distinct(read(field)) : read(field);
    }

    private static RequestException notAggregatable(FieldMapping field) {
        if (field.kind() == FieldKind.OPAQUE || field.kind() == FieldKind.BINARY) {
            return RequestException.unsupported(
                    "reading the values of field [" + field.name() + "] of type [" + field.typeName() + "]");
        }
        String reason = field.kind().family() == FieldKind.Family.TEXT
                ? "Text fields are not optimised for operations that require per-document field data like aggregations"
                        + " and sorting, so these operations are disabled by default. Please use a keyword field instead."
                        + " Alternatively, set fielddata=true on [" + field.name() + "] in order to load field data by"
                        + " uninverting the inverted index. Note that this can use significant memory."
                : "Can't load fielddata on [" + field.name() + "] because fielddata is unsupported on fields of type ["
                        + field.typeName() + "]. Use doc values instead.";
        return RequestException.illegalArgument(reason).inSearchPhase();
    }
}
