package dev.logbridge.platform.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SELECT statement. {@code SelectBuilder} makes one clause by clause. */
public record Select(
        boolean allColumns,
        List<Item> items,
        From from,
        Sql where,
        List<Sql> groupBy,
        Sql having,
        List<Order> orderBy,
        @Nullable Limit limitBy,
        @Nullable Limit limit) {

    public record Item(Sql value, Sql.Name alias) {}

    public record Order(Sql value, boolean descending, boolean nullsFirst) {}

    /** @param by empty for a plain limit */
    public record Limit(long offset, long count, List<Sql> by) {}

    public sealed interface From {}

    /** A table of the platform's own database. */
    public record Table(Sql.Name name) implements From {}

    public record SystemTable(Sql.Name name) implements From {}

    /** The tokens in a table's index of words. */
    public record Vocabulary(Sql.Name table, Sql.Name index) implements From {}

    /** The rows of all the statements. */
    public record Union(List<Select> selects) implements From {}
}
