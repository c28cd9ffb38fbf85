package dev.logbridge.translator.sql;

import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.dsl.sql.Position;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.index.FieldValues;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.MetaFields;
import java.util.List;
import java.util.stream.Stream;

/** The fields of a statement's indices, as columns. */
record Fields(Targets targets) {
    /** Whether it is a field that has a value of its own in each log, of a type that SQL has. */
    static boolean isColumn(FieldMapping field) {
        return field.nestedPath().isEmpty()
                && !field.name().equals(MetaFields.IGNORED)
                && typeOf(field) != DataType.NULL;
    }

    /** {@code NULL} for a kind that SQL has no type for. */
    static DataType typeOf(FieldMapping field) {
        return switch (field.kind()) {
            case KEYWORD, CONSTANT_KEYWORD, WILDCARD, FLATTENED, ID, INDEX, TYPE, TIER -> DataType.KEYWORD;
            case TEXT, MATCH_ONLY_TEXT -> DataType.TEXT;
            case TOKEN_COUNT -> DataType.INTEGER;
            case DATE -> DataType.DATETIME;
            case DATE_NANOS -> DataType.DATETIME_NANOS;
            case GEO_POINT, BINARY, OPAQUE -> DataType.NULL;
            case LONG, INTEGER, SHORT, BYTE, UNSIGNED_LONG, DOUBLE, FLOAT, HALF_FLOAT, SCALED_FLOAT, BOOLEAN, IP ->
                DataType.valueOf(field.kind().name());
        };
    }

    /** What {@code *} stands for: no multi-fields, which repeat their parents. */
    List<String> all() {
        return targets.matching("*").stream()
                .filter(name -> mappings(name)
                        .allMatch(field -> isColumn(field)
                                && field.kind() != FieldKind.FLATTENED
                                && field.sourcePath().equals(field.name())))
                .toList();
    }

    boolean has(String name) {
        return targets.field(name).isPresent();
    }

    Stream<FieldMapping> mappings(String name) {
        return targets.scopes().stream().flatMap(scope -> scope.field(name).stream());
    }

    FieldMapping require(String name, Position at) {
        mappings(name).filter(field -> !isColumn(field)).findAny().ifPresent(field -> {
            throw at.refusal(
                    field.nestedPath().isPresent()
                            ? "the nested field [" + name + "]"
                            : "the field [" + name + "] of type [" + field.typeName() + "]");
        });
        return targets.field(name).orElseThrow(() -> at.problem("Unknown column [" + name + "]" + suggestion(name)));
    }

    private String suggestion(String name) {
        List<String> near = targets.matching("*").stream()
                .filter(other ->
                        other.equalsIgnoreCase(name) || other.startsWith(name + ".") || other.endsWith("." + name))
                .limit(5)
                .toList();
        return near.isEmpty() ? "" : ", did you mean any of " + near + "?";
    }

    /** The multi-fields that hold a text as it was written. */
    static List<FieldMapping> keywordsOf(FieldMapping text) {
        return text.multiFields().stream()
                .filter(field -> typeOf(field) == DataType.KEYWORD && !field.hasNormalizer())
                .toList();
    }

    /** The field that holds whole values: for text, its keyword. */
    String exact(String name, Position at) {
        require(name, at);
        FieldMapping text = mappings(name)
                .filter(field -> typeOf(field) == DataType.TEXT)
                .findFirst()
                .orElse(null);
        if (text == null) {
            return name;
        }
        List<FieldMapping> keywords = keywordsOf(text);
        if (keywords.size() != 1) {
            throw at.problem("[" + name + "] is text with " + (keywords.isEmpty() ? "no keyword" : "several keywords")
                    + " to compare, group or sort by; name a keyword field, or use MATCH or QUERY");
        }
        String keyword = keywords.getFirst().name();
        if (targets.scopes().stream()
                .anyMatch(scope ->
                        scope.field(name).isPresent() && scope.field(keyword).isEmpty())) {
            throw at.problem("[" + name + "] is text, and only some of the indices have [" + keyword + "]");
        }
        return keyword;
    }

    /** @param asKey where types are mixed, reads every value as a string, and not only the numbers */
    Operand read(String name, boolean asKey, Position at) {
        String exact = exact(name, at);
        FieldValues found = (asKey ? targets.groupingValues(exact) : targets.values(exact)).orElseThrow();
        Expression values = found.expression();
        DataType type = typeOf(found.field());
        boolean differs = Operand.carrier(type) != values.type()
                || (type.isNumeric()
                        && mappings(exact)
                                .anyMatch(field -> field.kind() != found.field().kind()));
        return new Operand(
                values,
                !differs
                        ? type
                        : switch (values.type()) {
                            case LONG -> DataType.LONG;
                            case DOUBLE -> DataType.DOUBLE;
                            case STRING -> DataType.KEYWORD;
                            case BOOLEAN -> DataType.BOOLEAN;
                            case IP -> DataType.IP;
                        });
    }

    /** Whether only the source has its values as they were written. */
    boolean needsSource(String name) {
        return mappings(name)
                .anyMatch(field ->
                        field.computed().isEmpty() && (typeOf(field) == DataType.TEXT || !field.aggregatable()));
    }

    boolean isMultiValued(String name, Position at) {
        return targets.isMultiValued(exact(name, at));
    }
}
