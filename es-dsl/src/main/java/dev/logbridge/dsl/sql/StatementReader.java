package dev.logbridge.dsl.sql;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import io.trino.sql.parser.ParsingException;
import io.trino.sql.parser.SqlParser;
import io.trino.sql.tree.AliasedRelation;
import io.trino.sql.tree.AllColumns;
import io.trino.sql.tree.AllRows;
import io.trino.sql.tree.Expression;
import io.trino.sql.tree.GroupBy;
import io.trino.sql.tree.GroupingElement;
import io.trino.sql.tree.Join;
import io.trino.sql.tree.Limit;
import io.trino.sql.tree.Node;
import io.trino.sql.tree.OrderBy;
import io.trino.sql.tree.QualifiedName;
import io.trino.sql.tree.Query;
import io.trino.sql.tree.QuerySpecification;
import io.trino.sql.tree.Relation;
import io.trino.sql.tree.SelectItem;
import io.trino.sql.tree.ShowColumns;
import io.trino.sql.tree.ShowTables;
import io.trino.sql.tree.SimpleGroupBy;
import io.trino.sql.tree.SingleColumn;
import io.trino.sql.tree.SortItem;
import io.trino.sql.tree.Table;
import io.trino.sql.tree.TableSubquery;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes from the parser's tree the statements that Logbridge answers, and refuses every other clause by name. */
final class StatementReader {
    private static final int MAX_LENGTH = 1 << 20;
    private static final SqlParser PARSER = new SqlParser();

    private final SqlText text;
    private final List<Optional<Scalar>> parameters;

    private StatementReader(String sql, List<Optional<Scalar>> parameters) {
        this.text = new SqlText(sql);
        this.parameters = parameters;
    }

    static SqlStatement read(String sql, List<Optional<Scalar>> parameters) {
        if (sql.length() > MAX_LENGTH) {
            throw RequestException.unsupported("SQL of more than " + MAX_LENGTH + " characters");
        }
        // Editors put a byte order mark before a saved statement.
        return new StatementReader(sql.startsWith("\uFEFF") ? sql.substring(1) : sql, parameters).read();
    }

    private SqlStatement read() {
        Node statement = parse();
        return switch (statement) {
            case Query query -> select(query);
            case ShowTables show
            when show.getSchema().isEmpty() ->
                new SqlStatement.ShowTables(LikePatterns.toWildcard(
                        show.getLikePattern().orElse("%"), show.getEscape(), SqlText.position(show)));
            case ShowColumns show
            when show.getLikePattern().isEmpty() -> new SqlStatement.ShowColumns(name(show.getTable()));
            default -> throw refusal(statement, "this [" + text.firstWord(statement) + "] statement");
        };
    }

    private Node parse() {
        try {
            return PARSER.createStatement(text.respelt());
        } catch (ParsingException e) {
            var at = new Position(e.getLineNumber(), e.getColumnNumber());
            throw at.syntax(e.getErrorMessage() + text.advice(at));
        }
    }

    private SqlStatement select(Query query) {
        refuse(query.getWith(), "[WITH]");
        refuse(query.getFunctions().stream().findFirst(), "[WITH FUNCTION]");
        refuse(query.getSessionProperties().stream().findFirst(), "[WITH SESSION]");
        if (!(query.getQueryBody() instanceof QuerySpecification select)) {
            throw refusal(
                    query.getQueryBody(),
                    query.getQueryBody() instanceof TableSubquery
                            ? "subqueries"
                            : "[" + text.firstWord(query.getQueryBody()) + "]");
        }
        refuse(select.getOffset(), "[OFFSET]");
        refuse(select.getWindows().stream().findFirst(), "[WINDOW]");
        Relation from = select.getFrom().orElse(null);
        String tableAlias = null;
        if (from instanceof AliasedRelation aliased
                && Objects.requireNonNullElse(aliased.getColumnNames(), List.of())
                        .isEmpty()) {
            tableAlias = text.name(aliased.getAlias());
            from = aliased.getRelation();
        }
        String indices = from == null ? null : indices(from);
        var terms = new TermReader(text, parameters, tableAlias);
        List<SqlStatement.Item> items = select.getSelect().getSelectItems().stream()
                .map(item -> item(item, terms))
                .toList();
        terms.declareAliases(items);
        var statement = new SqlStatement.Select(
                items,
                select.getSelect().isDistinct(),
                indices,
                select.getWhere().map(terms::read).orElse(null),
                select.getGroupBy().stream()
                        .flatMap(StatementReader::keys)
                        .map(terms::read)
                        .toList(),
                select.getHaving().map(terms::read).orElse(null),
                select.getOrderBy().map(OrderBy::getSortItems).orElse(List.of()).stream()
                        .map(item -> order(item, terms))
                        .toList(),
                select.getLimit().map(limit -> limit(limit, terms)).orElse(SqlStatement.Select.UNLIMITED),
                terms.positions());
        terms.checkParametersUsed();
        return statement;
    }

    private String indices(Relation from) {
        if (from instanceof Table table
                && table.getQueryPeriod().isEmpty()
                && table.getBranch().isEmpty()) {
            return name(table.getName());
        }
        throw refusal(
                from,
                switch (from) {
                    case Join _ -> "[JOIN]";
                    case TableSubquery _ -> "subqueries";
                    default -> "anything but an index or a pattern after [FROM]";
                });
    }

    private String name(QualifiedName name) {
        return name.getOriginalParts().stream().map(text::name).collect(Collectors.joining("."));
    }

    private SqlStatement.Item item(SelectItem item, TermReader terms) {
        if (item instanceof SingleColumn column) {
            Term term = terms.read(column.getExpression());
            return column.getAlias()
                    .map(alias -> new SqlStatement.Item(text.name(alias), true, term))
                    .orElseGet(() -> new SqlStatement.Item(
                            term instanceof Term.Name(String field) ? field : text.item(item), false, term));
        }
        if (item instanceof AllColumns all
                && all.getTarget().filter(target -> !terms.isTable(target)).isEmpty()
                && all.getAliases().isEmpty()) {
            return new SqlStatement.Item("*", false, null);
        }
        throw refusal(item, "[" + text.item(item) + "]");
    }

    private static Stream<Expression> keys(GroupBy groupBy) {
        for (GroupingElement element : groupBy.getGroupingElements()) {
            if (!(element instanceof SimpleGroupBy)) {
                throw refusal(element, "[ROLLUP], [CUBE], [GROUPING SETS] or [AUTO]");
            }
        }
        return groupBy.getGroupingElements().stream().flatMap(element -> element.getExpressions().stream());
    }

    private static SqlStatement.Order order(SortItem item, TermReader terms) {
        SortItem.NullOrdering nulls = item.getNullOrdering();
        return new SqlStatement.Order(
                terms.read(item.getSortKey()),
                item.getOrdering() == SortItem.Ordering.DESCENDING,
                nulls == SortItem.NullOrdering.UNDEFINED ? null : nulls == SortItem.NullOrdering.FIRST);
    }

    private long limit(Node clause, TermReader terms) {
        if (!(clause instanceof Limit limit)) {
            throw refusal(clause, "[FETCH]");
        }
        if (limit.getRowCount() instanceof AllRows) {
            return SqlStatement.Select.UNLIMITED;
        }
        if (terms.read(limit.getRowCount()) instanceof Term.Literal(Scalar.Whole(long rows)) && rows >= 0) {
            return rows;
        }
        throw SqlText.position(clause).syntax("[LIMIT] takes a whole number that is not negative");
    }

    private static void refuse(Optional<? extends Node> clause, String name) {
        if (clause.isPresent()) {
            throw refusal(clause.get(), name);
        }
    }

    private static RequestException refusal(Node node, String feature) {
        return SqlText.position(node).refusal(feature);
    }
}
