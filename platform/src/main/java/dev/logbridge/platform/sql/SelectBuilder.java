package dev.logbridge.platform.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a {@link Select} clause by clause. */
public final class SelectBuilder {
    private final Select.From from;
    private final List<Select.Item> items = new ArrayList<>();
    private final List<Sql> groupBy = new ArrayList<>();
    private final List<Select.Order> orderBy = new ArrayList<>();
    private boolean allColumns;
    private Sql where = Sql.TRUE;
    private Sql having = Sql.TRUE;
    private Select.@Nullable Limit limitBy;
    private Select.@Nullable Limit limit;

    private SelectBuilder(Select.From from) {
        this.from = from;
    }

    public static SelectBuilder from(Sql.Name table) {
        return new SelectBuilder(new Select.Table(table));
    }

    public static SelectBuilder from(List<Select> selects) {
        return new SelectBuilder(new Select.Union(List.copyOf(selects)));
    }

    public static SelectBuilder fromVocabulary(Sql.Name table, Sql.Name index) {
        return new SelectBuilder(new Select.Vocabulary(table, index));
    }

    public static SelectBuilder fromSystem(String table) {
        return new SelectBuilder(new Select.SystemTable(new Sql.Name(table)));
    }

    public SelectBuilder allColumns() {
        allColumns = true;
        return this;
    }

    public SelectBuilder select(Sql... values) {
        for (Sql value : values) {
            selectAs(value, new Sql.Name("out" + items.size()));
        }
        return this;
    }

    public SelectBuilder selectAs(Sql value, Sql.Name alias) {
        items.add(new Select.Item(value, alias));
        return this;
    }

    /** Adds to the conditions so far. */
    public SelectBuilder where(Sql condition) {
        where = Sql.and(where, condition);
        return this;
    }

    public SelectBuilder groupBy(List<? extends Sql> keys) {
        groupBy.addAll(keys);
        return this;
    }

    public SelectBuilder having(Sql condition) {
        having = condition;
        return this;
    }

    public SelectBuilder orderBy(Sql value, boolean descending, boolean nullsFirst) {
        orderBy.add(new Select.Order(value, descending, nullsFirst));
        return this;
    }

    /** Limits the rows of each group, or of the whole result if {@code by} is empty. */
    public SelectBuilder limit(long offset, long count, List<? extends Sql> by) {
        var clause = new Select.Limit(offset, count, List.copyOf(by));
        if (by.isEmpty()) {
            limit = clause;
        } else {
            limitBy = clause;
        }
        return this;
    }

    public SelectBuilder limit(long count) {
        return limit(0, count, List.of());
    }

    public Select build() {
        return new Select(
                allColumns,
                List.copyOf(items),
                from,
                where,
                List.copyOf(groupBy),
                having,
                List.copyOf(orderBy),
                limitBy,
                limit);
    }
}
