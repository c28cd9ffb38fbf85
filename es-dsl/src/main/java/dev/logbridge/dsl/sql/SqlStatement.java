package dev.logbridge.dsl.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that reads. */
public sealed interface SqlStatement {
    /** @param from an index expression; null if the columns are constants */
    record Select(
            List<Item> items,
            boolean distinct,
            @Nullable String from,
            @Nullable Term where,
            List<Term> groupBy,
            @Nullable Term having,
            List<Order> orderBy,
            long limit,
            Positions positions)
            implements SqlStatement {
        public static final long UNLIMITED = Long.MAX_VALUE;

        public Select {
            items = List.copyOf(items);
            groupBy = List.copyOf(groupBy);
            orderBy = List.copyOf(orderBy);
        }
    }

    /** @param pattern a wildcard for the names */
    record ShowTables(String pattern) implements SqlStatement {}

    record ShowColumns(String from) implements SqlStatement {}

    /**
     * @param name the alias, or else the expression as it was written
     * @param term null for {@code *}
     */
    record Item(String name, boolean isAlias, @Nullable Term term) {}

    /** @param nullsFirst null if the statement does not say */
    record Order(Term term, boolean descending, @Nullable Boolean nullsFirst) {}
}
