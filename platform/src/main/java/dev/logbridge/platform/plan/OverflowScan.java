package dev.logbridge.platform.plan;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.plan.FieldResolver.Access;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.Overflow;
import dev.logbridge.platform.store.Slot;
import dev.logbridge.platform.store.Storage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites one condition on many overflow fields, as in a search over all fields, into one pass over the overflow
 * arrays. Looking each field up would cost time, and statement size, in proportion to the number of fields.
 */
final class OverflowScan {
    static final int WORTHWHILE_FIELDS = 4;

    private final RowContext row;
    private final FieldSql fields;
    private final Map<Scan, List<Slot>> slotsByScan = new LinkedHashMap<>();
    private final Map<Scan, List<Filter>> filtersByScan = new HashMap<>();

    /** @param condition the filter with its field's name left out */
    private record Scan(Filter condition, FieldType stored, boolean irregular) {}

    private OverflowScan(RowContext row) {
        this.row = row;
        fields = row.fields();
    }

    static Sql anyOf(List<Filter> filters, RowContext row) {
        var scan = new OverflowScan(row);
        var conditions = new ArrayList<Sql>();
        for (Filter filter : filters) {
            if (filters.size() < WORTHWHILE_FIELDS || !row.path().isEmpty() || !scan.take(filter)) {
                conditions.add(row.condition(filter));
            }
        }
        scan.slotsByScan.forEach((kind, slots) -> {
            if (slots.size() >= WORTHWHILE_FIELDS) {
                conditions.add(scan.sql(kind, slots));
            } else {
                scan.filtersByScan
                        .getOrDefault(kind, List.of())
                        .forEach(filter -> conditions.add(row.condition(filter)));
            }
        });
        return Sql.or(conditions);
    }

    private boolean take(Filter filter) {
        List<Expression.Field> read = new ArrayList<>();
        Filter condition = anonymous(filter, read);
        if (condition == null || read.stream().distinct().count() != 1) {
            return false;
        }
        Expression.Field field = read.getFirst();
        boolean isHas = filter instanceof Filter.Has;
        List<Access> accesses = isHas ? fields.resolver().resolve("", field.name()) : fields.accesses(field);
        // A log's text is one overflow value, so conditions on it combine; those on a list's values do not.
        boolean combines = field.readAs() == FieldType.TOKENS
                || !(filter instanceof Filter.AllOf || filter instanceof Filter.AtLeast);
        if (!combines || !accesses.stream().allMatch(Access.InOverflow.class::isInstance)) {
            return false;
        }
        for (Access access : accesses) {
            var scan =
                    new Scan(condition, access.slot().type(), fields.resolver().hasIrregularTokens(access.slot()));
            slotsByScan.computeIfAbsent(scan, _ -> new ArrayList<>()).add(access.slot());
            filtersByScan.computeIfAbsent(scan, _ -> new ArrayList<>()).add(filter);
        }
        return true;
    }

    /** Null for a filter that cannot be scanned. The fields that it reads are added to {@code read}. */
    private static @Nullable Filter anonymous(Filter filter, List<Expression.Field> read) {
        switch (filter) {
            case Filter.Matches(Expression.Field field, Test test) -> {
                read.add(field);
                return new Filter.Matches(new Expression.Field("", field.readAs()), test);
            }
            case Filter.Phrase phrase -> {
                read.add(new Expression.Field(phrase.field(), FieldType.TOKENS));
                return new Filter.Phrase("", phrase.words(), phrase.slop());
            }
            case Filter.Has(String field)
            when read.isEmpty() -> {
                read.add(new Expression.Field(field, FieldType.STRING));
                return Filter.ALL;
            }
            case Filter.AllOf(List<Filter> parts)
            when !parts.isEmpty() -> {
                var anonymousParts = new ArrayList<Filter>();
                for (Filter part : parts) {
                    Filter anonymousPart = anonymous(part, read);
                    if (anonymousPart == null) {
                        return null;
                    }
                    anonymousParts.add(anonymousPart);
                }
                return new Filter.AllOf(anonymousParts);
            }
            default -> {
                return null;
            }
        }
    }

    private Sql sql(Scan scan, List<Slot> slots) {
        Overflow overflow = Storage.of(scan.stored()).overflow();
        List<Long> keys = slots.stream().map(Slot::key).toList();
        return row.lambdas()
                .over(
                        Fn.arrayExists,
                        overflow.keysColumn(),
                        overflow.valuesColumn(),
                        (key, value) -> Sql.and(Layout.isOneOf(key, keys), test(scan, scan.condition(), value)));
    }

    private Sql test(Scan scan, Filter condition, Sql value) {
        var tokens = new TokenSql(row.lambdas(), scan.irregular());
        return switch (condition) {
            case Filter.AllOf(List<Filter> parts) ->
                Sql.and(parts.stream().map(part -> test(scan, part, value)).toList());
            case Filter.Phrase phrase -> tokens.phrase(value, phrase);
            case Filter.Matches(Expression.Field(var _, FieldType readAs), Test test)
            when readAs == FieldType.TOKENS -> tokens.matches(value, test);
            case Filter.Matches(Expression.Field(var _, FieldType readAs), Test test) -> {
                Values values = Conversions.convert(
                        Values.one(value, scan.stored().valueType()), scan.stored(), readAs, row.lambdas());
                yield Fn.ifNull.of(FilterSql.matches(values, test, row.lambdas()), Sql.FALSE);
            }
            default -> throw new IllegalArgumentException("cannot be scanned: " + condition);
        };
    }
}
