package dev.logbridge.translator.index;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Settles on one way to read a field whose type differs between indices, or between the logs of one index. */
final class MixedTypes {
    private final Targets targets;
    private final String name;
    private final Map<FieldScope, FieldMapping> mapped = new LinkedHashMap<>();

    MixedTypes(Targets targets, String name) {
        this.targets = targets;
        this.name = name;
        targets.scopes().forEach(scope -> scope.field(name).ifPresent(field -> mapped.put(scope, field)));
    }

    Optional<FieldValues> values(boolean grouping) {
        if (mapped.isEmpty()) {
            return Optional.empty();
        }
        var ownValues = new HashMap<FieldScope, Expression>();
        mapped.forEach((scope, field) -> ownValues.put(scope, scope.values(field)));
        FieldMapping leading = Collections.max(mapped.values(), Comparator.comparingInt(MixedTypes::rank));
        boolean asStrings = grouping && isMixed();
        Expression values = targets.expression(scope -> {
            FieldMapping field = mapped.get(scope);
            if (field == null) {
                return absent(scope, ownValues.values());
            }
            Expression own = Objects.requireNonNull(ownValues.get(scope));
            if (asStrings) {
                return reread(scope, field, own, FieldType.STRING);
            }
            return field.kind().isNumeric() && leading.kind().isNumeric()
                    ? own
                    : reread(scope, field, own, leading.kind().storedAs());
        });
        return Optional.of(new FieldValues(asStrings ? FieldMapping.ofType(name, "keyword") : leading, values));
    }

    /** Times lead, then numbers, so that a histogram or a sum keeps working when some index holds strings. */
    private static int rank(FieldMapping field) {
        return switch (field.kind().family()) {
            case DATE -> field.kind() == FieldKind.DATE ? 6 : 5;
            case FRACTION -> 4;
            case WHOLE -> 3;
            case GEO_POINT -> 2;
            case KEYWORD, TEXT -> 1;
            case BOOLEAN, IP, UNSEARCHABLE -> 0;
        };
    }

    private boolean isMixed() {
        var types = new HashSet<FieldType>();
        mapped.forEach((scope, field) -> {
            types.add(general(field.kind().storedAs()));
            scope.otherTypes(field).forEach(type -> types.add(general(type)));
        });
        return types.size() > 1 && !types.contains(FieldType.POINT);
    }

    private static FieldType general(FieldType type) {
        return switch (type) {
            case LONG, FLOAT -> FieldType.DOUBLE;
            case TIME_NANOS -> FieldType.TIME;
            case TOKENS -> FieldType.STRING;
            default -> type;
        };
    }

    private static Expression reread(FieldScope scope, FieldMapping field, Expression own, FieldType as) {
        if (field.kind().storedAs() == as
                || (field.kind().family() == FieldKind.Family.TEXT && as == FieldType.STRING)) {
            return own;
        }
        if (field.computed().isPresent()) {
            return new Expression.Nothing(as.valueType());
        }
        var values = new Expression.Field(field.storedName(), as);
        boolean mayRepeat = as == FieldType.STRING && scope.targets().isMultiValued(field.name());
        return mayRepeat ? new Expression.Distinct(values) : values;
    }

    /**
     * Indices that never stored the field may read it like the others, which spares the query a choice by index. Daily
     * indices often differ in just this way.
     */
    private static Expression absent(FieldScope scope, Collection<Expression> others) {
        Expression other = others.iterator().next();
        Expression plain = other instanceof Expression.Distinct(Expression inner) ? inner : other;
        boolean sharable = others.stream().allMatch(other::equals)
                && plain instanceof Expression.Field(String stored, var _)
                && scope.indices().stream()
                        .allMatch(index ->
                                scope.targets().storedTypes(index, stored).isEmpty())
                && scope.indices().stream()
                        .allMatch(index -> index.mapping().leaf(stored).isEmpty());
        return sharable ? other : new Expression.Nothing(other.type());
    }
}
