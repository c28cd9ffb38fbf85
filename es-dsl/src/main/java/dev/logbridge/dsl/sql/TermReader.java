package dev.logbridge.dsl.sql;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import io.trino.sql.tree.ArithmeticBinaryExpression;
import io.trino.sql.tree.ArithmeticUnaryExpression;
import io.trino.sql.tree.BetweenPredicate;
import io.trino.sql.tree.BooleanLiteral;
import io.trino.sql.tree.Cast;
import io.trino.sql.tree.CoalesceExpression;
import io.trino.sql.tree.ComparisonPredicate;
import io.trino.sql.tree.CurrentDate;
import io.trino.sql.tree.CurrentTimestamp;
import io.trino.sql.tree.DecimalLiteral;
import io.trino.sql.tree.DereferenceExpression;
import io.trino.sql.tree.DoubleLiteral;
import io.trino.sql.tree.ExistsPredicate;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.Extract;
import io.trino.sql.tree.FunctionCall;
import io.trino.sql.tree.GenericLiteral;
import io.trino.sql.tree.Identifier;
import io.trino.sql.tree.InListExpression;
import io.trino.sql.tree.InPredicate;
import io.trino.sql.tree.IntervalLiteral;
import io.trino.sql.tree.IsNullPredicate;
import io.trino.sql.tree.LikePredicate;
import io.trino.sql.tree.LogicalExpression;
import io.trino.sql.tree.LongLiteral;
import io.trino.sql.tree.Node;
import io.trino.sql.tree.NotExpression;
import io.trino.sql.tree.NullIfExpression;
import io.trino.sql.tree.NullLiteral;
import io.trino.sql.tree.Parameter;
import io.trino.sql.tree.Predicated;
import io.trino.sql.tree.SearchedCaseExpression;
import io.trino.sql.tree.SimpleCaseExpression;
import io.trino.sql.tree.SimpleIntervalQualifier;
import io.trino.sql.tree.StringLiteral;
import io.trino.sql.tree.SubqueryExpression;
import io.trino.sql.tree.WhenClause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the parser's expressions as terms. */
final class TermReader {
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
    private static final Map<String, Long> UNIT_MILLIS =
            Map.of("DAY", 86_400_000L, "HOUR", 3_600_000L, "MINUTE", 60_000L, "SECOND", 1000L);

    private final SqlText text;
    private final List<Optional<Scalar>> parameters;
    private final @Nullable String tableAlias;
    private final Positions positions = new Positions();
    private final Map<Term, Long> weights = new IdentityHashMap<>();
    private final Map<String, Long> aliasWeights = new HashMap<>();
    private int parametersUsed;

    TermReader(SqlText text, List<Optional<Scalar>> parameters, @Nullable String tableAlias) {
        this.text = text;
        this.parameters = parameters;
        this.tableAlias = tableAlias;
    }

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

    void checkParametersUsed() {
        if (parametersUsed < parameters.size()) {
            throw RequestException.parsing(
                    "[params] has " + parameters.size() + " values, but the statement takes " + parametersUsed);
        }
    }

    boolean isTable(Expression expression) {
        return expression instanceof Identifier name && text.name(name).equals(tableAlias);
    }

    Term read(Expression node) {
        Term term = switch (node) {
            case Identifier _, DereferenceExpression _ -> new Term.Name(path(node));
            case NullLiteral _ -> new Term.Literal(null);
            case BooleanLiteral literal -> new Term.Literal(new Scalar.Bool(literal.getValue()));
            case LongLiteral literal -> new Term.Literal(new Scalar.Whole(literal.getParsedValue()));
            case DecimalLiteral literal ->
                fraction(Double.parseDouble(literal.getValue().replace("_", "")), node);
            case DoubleLiteral literal -> fraction(literal.getValue(), node);
            case StringLiteral literal -> string(literal.getValue());
            case GenericLiteral literal -> cast(string(literal.getValue()), literal.getType(), node);
            case IntervalLiteral literal -> interval(literal);
            case Parameter parameter -> parameter(parameter);
            case LogicalExpression logic ->
                call(
                        logic.getOperator() == LogicalExpression.Operator.AND ? Operation.AND : Operation.OR,
                        node,
                        all(logic.getTerms()));
            case NotExpression not -> call(Operation.NOT, node, read(not.getValue()));
            case Predicated predicated -> predicate(read(predicated.getValue()), predicated.getPredicate());
            case ArithmeticBinaryExpression binary -> arithmetic(binary);
            case ArithmeticUnaryExpression unary ->
                call(
                        unary.getSign() == ArithmeticUnaryExpression.Sign.MINUS ? Operation.SUBTRACT : Operation.ADD,
                        node,
                        new Term.Literal(new Scalar.Whole(0)),
                        read(unary.getValue()));
            case FunctionCall call -> function(call);
            case CoalesceExpression coalesce -> call(Operation.COALESCE, node, all(coalesce.getOperands()));
            case NullIfExpression nullIf -> {
                Term value = read(nullIf.getFirst());
                yield call(
                        Operation.CASE,
                        node,
                        call(Operation.EQUAL, node, value, read(nullIf.getSecond())),
                        new Term.Literal(null),
                        value);
            }
            case SearchedCaseExpression cases -> cases(null, cases.getWhenClauses(), cases.getDefaultValue(), node);
            case SimpleCaseExpression cases ->
                cases(read(cases.getOperand()), cases.getWhenClauses(), cases.getDefaultValue(), node);
            case Cast cast
            when !cast.isSafe() ->
                cast(read(cast.getExpression()), cast.getType().toString(), node);
            case Extract extract -> function(extract.getField().name(), List.of(read(extract.getExpression())), node);
            case CurrentTimestamp now when now.getPrecision().isEmpty() -> call(Operation.NOW, node);
            case CurrentDate _ -> call(Operation.TODAY, node);
            case SubqueryExpression _, ExistsPredicate _ -> throw refusal(node, "subqueries");
            default -> throw refusal(node, "[" + text.firstWord(node) + "]");
        };
        positions.put(term, SqlText.position(node));
        return term;
    }

    private List<Term> all(List<Expression> nodes) {
        return nodes.stream().map(this::read).toList();
    }

    private String path(Expression node) {
        if (node instanceof Identifier name) {
            return text.name(name);
        }
        if (node instanceof DereferenceExpression dotted && dotted.getField().isPresent()) {
            return (isTable(dotted.getBase()) ? "" : path(dotted.getBase()) + ".")
                    + text.name(dotted.getField().get());
        }
        throw refusal(node, "a dot after anything but a name");
    }

    private static Term string(String value) {
        return new Term.Literal(new Scalar.Text(value));
    }

    private static Term fraction(double value, Node node) {
        if (!Double.isFinite(value)) {
            throw SqlText.position(node).syntax("the number is too large");
        }
        return new Term.Literal(new Scalar.Fraction(value));
    }

    private Term parameter(Parameter parameter) {
        parametersUsed = Math.max(parametersUsed, parameter.getId() + 1);
        if (parametersUsed > parameters.size()) {
            throw SqlText.position(parameter).syntax("Not enough actual parameters " + parameters.size());
        }
        return new Term.Literal(parameters.get(parameter.getId()).orElse(null));
    }

    private static Term interval(IntervalLiteral literal) {
        if (!(literal.qualifier() instanceof SimpleIntervalQualifier simple)
                || !literal.getValue().matches("-?\\d{1,9}")) {
            throw refusal(literal, "an [INTERVAL] that is not one whole number of one unit");
        }
        long amount =
                Long.parseLong(literal.getValue()) * (literal.getSign() == IntervalLiteral.Sign.NEGATIVE ? -1 : 1);
        String unit = simple.getField().name().toUpperCase(Locale.ROOT);
        return new Term.Interval(
                amount * (unit.equals("YEAR") ? 12 : unit.equals("MONTH") ? 1 : 0),
                amount * UNIT_MILLIS.getOrDefault(unit, 0L));
    }

    private Term cast(Term value, String typeName, Node node) {
        String name = typeName.toUpperCase(Locale.ROOT);
        DataType type = name.equals("DATE") ? DataType.DATETIME : TYPES.get(name);
        if (type == null) {
            throw refusal(node, "a cast to [" + name + "]");
        }
        Term cast = placed(new Term.Cast(value, type), node, weight(value) * 2);
        return name.equals("DATE") ? call(Operation.DATE_TRUNC, node, string("day"), cast) : cast;
    }

    private Term arithmetic(ArithmeticBinaryExpression node) {
        Operation operation = switch (node.getOperator().getValue()) {
            case "+" -> Operation.ADD;
            case "-" -> Operation.SUBTRACT;
            case "*" -> Operation.MULTIPLY;
            case "/" -> Operation.DIVIDE;
            default -> Operation.MOD;
        };
        return call(operation, node, read(node.getLeft()), read(node.getRight()));
    }

    private Term predicate(Term value, Node node) {
        return switch (node) {
            case ComparisonPredicate comparison -> {
                Term other = read(comparison.getRight());
                yield switch (comparison.getOperator()) {
                    case EQUAL -> call(Operation.EQUAL, node, value, other);
                    case NOT_EQUAL -> negatedIf(true, call(Operation.EQUAL, node, value, other), node);
                    case LESS_THAN -> call(Operation.LESS, node, value, other);
                    case LESS_THAN_OR_EQUAL -> call(Operation.LESS_OR_EQUAL, node, value, other);
                    case GREATER_THAN -> call(Operation.LESS, node, other, value);
                    case GREATER_THAN_OR_EQUAL -> call(Operation.LESS_OR_EQUAL, node, other, value);
                };
            }
            case BetweenPredicate between
            when !between.isSymmetric() ->
                negatedIf(
                        between.isNegated(),
                        call(
                                Operation.AND,
                                node,
                                call(Operation.LESS_OR_EQUAL, node, read(between.getMin()), value),
                                call(Operation.LESS_OR_EQUAL, node, value, read(between.getMax()))),
                        node);
            case InPredicate in -> {
                if (!(in.getValueList() instanceof InListExpression list)) {
                    throw refusal(in.getValueList(), "subqueries");
                }
                List<Term> arguments = Stream.concat(Stream.of(value), all(list.getValues()).stream())
                        .toList();
                yield negatedIf(in.isNegated(), call(Operation.IN, node, arguments), node);
            }
            case LikePredicate like -> negatedIf(like.isNegated(), like(value, like), node);
            case IsNullPredicate isNull -> negatedIf(isNull.isNegated(), call(Operation.IS_NULL, node, value), node);
            default -> throw refusal(node, "this form of [" + text.firstWord(node) + "]");
        };
    }

    private Term like(Term value, LikePredicate like) {
        String pattern = constantText(like.getPattern());
        if (!text.isRegularExpression(like.getPattern())) {
            String wildcard =
                    LikePatterns.toWildcard(pattern, like.getEscape().map(this::constantText), SqlText.position(like));
            return call(Operation.LIKE, like, value, string(wildcard));
        }
        if (like.getEscape().isPresent()) {
            throw refusal(like, "[ESCAPE] after [RLIKE]");
        }
        return call(Operation.RLIKE, like, value, string(pattern));
    }

    private String constantText(Expression node) {
        if (read(node) instanceof Term.Literal(Scalar.Text(String value))) {
            return value;
        }
        throw refusal(node, "a pattern that is not a string");
    }

    private Term negatedIf(boolean negated, Term term, Node node) {
        return negated ? call(Operation.NOT, node, term) : term;
    }

    private Term cases(@Nullable Term subject, List<WhenClause> branches, Optional<Expression> otherwise, Node node) {
        var arguments = new ArrayList<Term>();
        for (WhenClause branch : branches) {
            if (!(branch.getMatch() instanceof WhenClause.Operand(Expression when))) {
                throw refusal(branch, "half of a condition after [WHEN]");
            }
            arguments.add(subject == null ? read(when) : call(Operation.EQUAL, branch, subject, read(when)));
            arguments.add(read(branch.getResult()));
        }
        arguments.add(otherwise.map(this::read).orElse(new Term.Literal(null)));
        return call(Operation.CASE, node, arguments);
    }

    private Term function(FunctionCall call) {
        String name = call.getName().toString().toUpperCase(Locale.ROOT);
        if (text.firstWord(call).equals("||")) {
            // It would pass for CONCAT, which treats NULL differently.
            throw refusal(call, "[||], for which there is [CONCAT],");
        }
        if (call.getWindow().isPresent()) {
            throw refusal(call, "[OVER]");
        }
        if (call.getOrderBy().isPresent()
                || call.getNullTreatment().isPresent()
                || call.getProcessingMode().isPresent()
                || call.hasNamedArguments()) {
            throw refusal(call, "this form of [" + name + "]");
        }
        if (call.isDistinct() && !name.equals("COUNT")) {
            throw refusal(call, "[DISTINCT] in [" + name + "]");
        }
        List<Term> arguments = all(call.argumentValues());
        for (Term.Summary.Kind kind : Term.Summary.Kind.values()) {
            if (kind.name().equals(name)) {
                return summary(call.isDistinct() ? Term.Summary.Kind.COUNT_DISTINCT : kind, arguments, call);
            }
        }
        if (call.getFilter().isPresent()) {
            throw refusal(call, "[FILTER] after [" + name + "]");
        }
        return function(name, arguments, call);
    }

    private Term summary(Term.Summary.Kind kind, List<Term> arguments, FunctionCall call) {
        int wanted = kind == Term.Summary.Kind.PERCENTILE ? 2 : 1;
        if (arguments.size() != wanted && !(kind == Term.Summary.Kind.COUNT && arguments.isEmpty())) {
            throw wrongCount(kind.name(), arguments, call);
        }
        return placed(
                new Term.Summary(
                        kind, arguments, call.getFilter().map(this::read).orElse(null)),
                call,
                1);
    }

    private Term function(String name, List<Term> arguments, Node node) {
        if (name.equals("IIF") && (arguments.size() == 2 || arguments.size() == 3)) {
            return call(
                    Operation.CASE,
                    node,
                    Stream.concat(arguments.stream(), Stream.of(new Term.Literal(null)))
                            .limit(3)
                            .toList());
        }
        Operation operation = Operation.function(name).orElseThrow(() -> refusal(node, "the function [" + name + "]"));
        if (!operation.takes(arguments.size())) {
            throw wrongCount(name, arguments, node);
        }
        return call(operation, node, arguments);
    }

    private static RequestException wrongCount(String name, List<Term> arguments, Node node) {
        return refusal(
                node, "[" + name + "] with " + arguments.size() + (arguments.size() == 1 ? " argument" : " arguments"));
    }

    private Term call(Operation operation, Node node, Term... arguments) {
        return call(operation, node, List.of(arguments));
    }

    private Term call(Operation operation, Node node, List<Term> arguments) {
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
            throw refusal(node, "an expression as large or as deeply nested as this");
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

    private static RequestException refusal(Node node, String feature) {
        return SqlText.position(node).refusal(feature);
    }
}
