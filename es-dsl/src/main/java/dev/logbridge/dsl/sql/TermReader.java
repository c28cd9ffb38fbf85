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
import io.trino.sql.tree.StringLiteral;
import io.trino.sql.tree.SubqueryExpression;
import io.trino.sql.tree.WhenClause;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the parser's expressions as terms. */
final class TermReader {
    private final SqlText text;
    private final List<Optional<Scalar>> parameters;
    private final @Nullable String tableAlias;
    private final TermBuilder terms = new TermBuilder();
    private int parametersUsed;

    TermReader(SqlText text, List<Optional<Scalar>> parameters, @Nullable String tableAlias) {
        this.text = text;
        this.parameters = parameters;
        this.tableAlias = tableAlias;
    }

    Positions positions() {
        return terms.positions();
    }

    void declareAliases(List<SqlStatement.Item> items) {
        terms.declareAliases(items);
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
                Literals.fraction(Double.parseDouble(literal.getValue().replace("_", "")), node);
            case DoubleLiteral literal -> Literals.fraction(literal.getValue(), node);
            case StringLiteral literal -> Literals.string(literal.getValue());
            case GenericLiteral literal -> terms.cast(Literals.string(literal.getValue()), literal.getType(), node);
            case IntervalLiteral literal -> Literals.interval(literal);
            case Parameter parameter -> parameter(parameter);
            case LogicalExpression logic ->
                terms.call(
                        logic.getOperator() == LogicalExpression.Operator.AND ? Operation.AND : Operation.OR,
                        node,
                        all(logic.getTerms()));
            case NotExpression not -> terms.call(Operation.NOT, node, read(not.getValue()));
            case Predicated predicated -> predicate(read(predicated.getValue()), predicated.getPredicate());
            case ArithmeticBinaryExpression binary -> arithmetic(binary);
            case ArithmeticUnaryExpression unary ->
                terms.call(
                        unary.getSign() == ArithmeticUnaryExpression.Sign.MINUS ? Operation.SUBTRACT : Operation.ADD,
                        node,
                        new Term.Literal(new Scalar.Whole(0)),
                        read(unary.getValue()));
            case FunctionCall call -> function(call);
            case CoalesceExpression coalesce -> terms.call(Operation.COALESCE, node, all(coalesce.getOperands()));
            case NullIfExpression nullIf -> {
                Term value = read(nullIf.getFirst());
                yield terms.call(
                        Operation.CASE,
                        node,
                        terms.call(Operation.EQUAL, node, value, read(nullIf.getSecond())),
                        new Term.Literal(null),
                        value);
            }
            case SearchedCaseExpression cases -> cases(null, cases.getWhenClauses(), cases.getDefaultValue(), node);
            case SimpleCaseExpression cases ->
                cases(read(cases.getOperand()), cases.getWhenClauses(), cases.getDefaultValue(), node);
            case Cast cast
            when !cast.isSafe() ->
                terms.cast(read(cast.getExpression()), cast.getType().toString(), node);
            case Extract extract ->
                terms.function(extract.getField().name(), List.of(read(extract.getExpression())), node);
            case CurrentTimestamp now when now.getPrecision().isEmpty() -> terms.call(Operation.NOW, node);
            case CurrentDate _ -> terms.call(Operation.TODAY, node);
            case SubqueryExpression _, ExistsPredicate _ -> throw refusal(node, "subqueries");
            default -> throw refusal(node, "[" + text.firstWord(node) + "]");
        };
        terms.positions().put(term, SqlText.position(node));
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

    private Term parameter(Parameter parameter) {
        parametersUsed = Math.max(parametersUsed, parameter.getId() + 1);
        if (parametersUsed > parameters.size()) {
            throw SqlText.position(parameter).syntax("Not enough actual parameters " + parameters.size());
        }
        return new Term.Literal(parameters.get(parameter.getId()).orElse(null));
    }

    private Term arithmetic(ArithmeticBinaryExpression node) {
        Operation operation = switch (node.getOperator().getValue()) {
            case "+" -> Operation.ADD;
            case "-" -> Operation.SUBTRACT;
            case "*" -> Operation.MULTIPLY;
            case "/" -> Operation.DIVIDE;
            default -> Operation.MOD;
        };
        return terms.call(operation, node, read(node.getLeft()), read(node.getRight()));
    }

    private Term predicate(Term value, Node node) {
        return switch (node) {
            case ComparisonPredicate comparison -> {
                Term other = read(comparison.getRight());
                yield switch (comparison.getOperator()) {
                    case EQUAL -> terms.call(Operation.EQUAL, node, value, other);
                    case NOT_EQUAL -> terms.negatedIf(true, terms.call(Operation.EQUAL, node, value, other), node);
                    case LESS_THAN -> terms.call(Operation.LESS, node, value, other);
                    case LESS_THAN_OR_EQUAL -> terms.call(Operation.LESS_OR_EQUAL, node, value, other);
                    case GREATER_THAN -> terms.call(Operation.LESS, node, other, value);
                    case GREATER_THAN_OR_EQUAL -> terms.call(Operation.LESS_OR_EQUAL, node, other, value);
                };
            }
            case BetweenPredicate between
            when !between.isSymmetric() ->
                terms.negatedIf(
                        between.isNegated(),
                        terms.call(
                                Operation.AND,
                                node,
                                terms.call(Operation.LESS_OR_EQUAL, node, read(between.getMin()), value),
                                terms.call(Operation.LESS_OR_EQUAL, node, value, read(between.getMax()))),
                        node);
            case InPredicate in -> {
                if (!(in.getValueList() instanceof InListExpression list)) {
                    throw refusal(in.getValueList(), "subqueries");
                }
                List<Term> arguments = Stream.concat(Stream.of(value), all(list.getValues()).stream())
                        .toList();
                yield terms.negatedIf(in.isNegated(), terms.call(Operation.IN, node, arguments), node);
            }
            case LikePredicate like -> terms.negatedIf(like.isNegated(), like(value, like), node);
            case IsNullPredicate isNull ->
                terms.negatedIf(isNull.isNegated(), terms.call(Operation.IS_NULL, node, value), node);
            default -> throw refusal(node, "this form of [" + text.firstWord(node) + "]");
        };
    }

    private Term like(Term value, LikePredicate like) {
        String pattern = constantText(like.getPattern());
        if (!text.isRegularExpression(like.getPattern())) {
            String wildcard =
                    LikePatterns.toWildcard(pattern, like.getEscape().map(this::constantText), SqlText.position(like));
            return terms.call(Operation.LIKE, like, value, Literals.string(wildcard));
        }
        if (like.getEscape().isPresent()) {
            throw refusal(like, "[ESCAPE] after [RLIKE]");
        }
        return terms.call(Operation.RLIKE, like, value, Literals.string(pattern));
    }

    private String constantText(Expression node) {
        if (read(node) instanceof Term.Literal(Scalar.Text(String value))) {
            return value;
        }
        throw refusal(node, "a pattern that is not a string");
    }

    private Term cases(@Nullable Term subject, List<WhenClause> branches, Optional<Expression> otherwise, Node node) {
        var arguments = new ArrayList<Term>();
        for (WhenClause branch : branches) {
            if (!(branch.getMatch() instanceof WhenClause.Operand(Expression when))) {
                throw refusal(branch, "half of a condition after [WHEN]");
            }
            arguments.add(subject == null ? read(when) : terms.call(Operation.EQUAL, branch, subject, read(when)));
            arguments.add(read(branch.getResult()));
        }
        arguments.add(otherwise.map(this::read).orElse(new Term.Literal(null)));
        return terms.call(Operation.CASE, node, arguments);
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
                return terms.summary(
                        call.isDistinct() ? Term.Summary.Kind.COUNT_DISTINCT : kind,
                        arguments,
                        () -> call.getFilter().map(this::read),
                        call);
            }
        }
        if (call.getFilter().isPresent()) {
            throw refusal(call, "[FILTER] after [" + name + "]");
        }
        return terms.function(name, arguments, call);
    }

    private static RequestException refusal(Node node, String feature) {
        return SqlText.position(node).refusal(feature);
    }
}
