package dev.logbridge.dsl.sql;

import dev.logbridge.dsl.RequestException;
import io.trino.sql.tree.Node;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the terms of one statement. It checks their arguments, notes where each stands, and refuses too large a one. */
final class TermBuilder {
    /** In mentions of a field, once every repetition is spelt out. */
    private static final long MAX_WEIGHT = 50_000;

    private static final Map<String, DataType> TYPES = Map.ofEntries(
            Map.entry("INT", DataType.INTEGER),
            Map.entry("INTEGER", DataType.INTEGER),
            Map.entry("LONG", DataType.LONG),
            Map.entry("BIGINT", DataType.LONG),
            Map.entry("DOUBLE", DataType.DOUBLE),
            Map.entry("DOUBLE PRECISION", DataType.DOUBLE),
            Map.entry("FLOAT", DataType.DOUBLE),
            Map.entry("VARCHAR", DataType.KEYWORD),
            Map.entry("KEYWORD", DataType.KEYWORD),
            Map.entry("STRING", DataType.KEYWORD),
            Map.entry("TEXT", DataType.KEYWORD),
            Map.entry("DATETIME", DataType.DATETIME),
            Map.entry("TIMESTAMP", DataType.DATETIME),
            Map.entry("IP", DataType.IP));

    private final Positions positions = new Positions();
    private final Map<Term, Long> weights = new IdentityHashMap<>();
    private final Map<String, Long> aliasWeights = new HashMap<>();

    Positions positions() {
        return positions;
    }

    void declareAliases(List<SqlStatement.Item> items) {
        for (SqlStatement.Item item : items) {
            if (item.isAlias() && item.term() != null) {
                aliasWeights.merge(item.name(), weight(item.term()), Math::max);
            }
        }
    }

    Term summary(Term.Summary.Kind kind, List<Term> arguments, Supplier<Optional<Term>> filter, Node node) {
        int wanted = kind == Term.Summary.Kind.PERCENTILE ? 2 : 1;
        if (arguments.size() != wanted && !(kind == Term.Summary.Kind.COUNT && arguments.isEmpty())) {
            throw wrongCount(kind.name(), arguments, node);
        }
        return placed(new Term.Summary(kind, arguments, filter.get().orElse(null)), node, 1);
    }

    Term cast(Term value, String typeName, Node node) {
        String name = typeName.toUpperCase(Locale.ROOT);
        DataType type = name.equals("DATE") ? DataType.DATETIME : TYPES.get(name);
        if (type == null) {
            throw SqlText.position(node).refusal("a cast to [" + name + "]");
        }
        Term cast = placed(new Term.Cast(value, type), node, weight(value) * 2);
        return name.equals("DATE") ? call(Operation.DATE_TRUNC, node, Literals.string("day"), cast) : cast;
    }

    Term negatedIf(boolean negated, Term term, Node node) {
        return negated ? call(Operation.NOT, node, term) : term;
    }

    Term function(String name, List<Term> arguments, Node node) {
        if (name.equals("IIF") && (arguments.size() == 2 || arguments.size() == 3)) {
            return call(
                    Operation.CASE,
                    node,
                    Stream.concat(arguments.stream(), Stream.of(new Term.Literal(null)))
                            .limit(3)
                            .toList());
        }
        Operation operation = Operation.function(name)
                .orElseThrow(() -> SqlText.position(node).refusal("the function [" + name + "]"));
        if (!operation.takes(arguments.size())) {
            throw wrongCount(name, arguments, node);
        }
        return call(operation, node, arguments);
    }

    private static RequestException wrongCount(String name, List<Term> arguments, Node node) {
        return SqlText.position(node)
                .refusal("[" + name + "] with " + arguments.size()
                        + (arguments.size() == 1 ? " argument" : " arguments"));
    }

    Term call(Operation operation, Node node, Term... arguments) {
        return call(operation, node, List.of(arguments));
    }

    Term call(Operation operation, Node node, List<Term> arguments) {
        // A list of constants is one test, however long it is.
        long weight = arguments.stream()
                .filter(argument -> operation != Operation.IN || !(argument instanceof Term.Literal))
                .mapToLong(this::weight)
                .sum();
        if (operation == Operation.IN) {
            weight += weight(arguments.getFirst())
                    * arguments.stream()
                            .skip(1)
                            .filter(each -> !(each instanceof Term.Literal))
                            .count();
        }
        return placed(new Term.Call(operation, arguments), node, weight * operation.repeats());
    }

    private Term placed(Term term, Node node, long weight) {
        if (weight > MAX_WEIGHT) {
            throw SqlText.position(node).refusal("an expression as large or as deeply nested as this");
        }
        weights.put(term, weight);
        positions.put(term, SqlText.position(node));
        return term;
    }

    private long weight(Term term) {
        return term instanceof Term.Name(String name)
                ? aliasWeights.getOrDefault(name, 1L)
                : weights.getOrDefault(term, 1L);
    }
}
