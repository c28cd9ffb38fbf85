package dev.logbridge.translator.sql;

import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.dsl.sql.Operation;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Test;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names are the keys of a group, or else the aliases of columns. It gathers the calculations that summaries need. */
final class GroupScope implements Scope {
    private static final int EXACT_DISTINCT_COUNT = 40_000;

    private final Scalars logs;
    private final List<Key> keys;
    private final List<Calculation> calculations;
    private final Map<String, Term> aliases;

    /**
     * One term of {@code GROUP BY}. The platform leaves out a log that has no value, so a key that may be NULL is two:
     * whether there is a value, and then the value or a filler.
     */
    record Key(Term term, DataType type, Expression.@Nullable Key presence, Expression.Key value) {
        Operand operand() {
            var whole = new Operand(value, type);
            return presence == null
                    ? whole
                    : Operand.choose(
                            new Filter.Matches(presence, Test.is(new Value.Whole(1))), whole, Operand.NULL.as(type));
        }

        List<SortKey> sort(boolean descending, boolean nullsFirst) {
            var byValue = new SortKey(value, descending, false);
            return presence == null ? List.of(byValue) : List.of(new SortKey(presence, !nullsFirst, false), byValue);
        }
    }

    GroupScope(Scalars logs, List<Key> keys, Map<String, Term> aliases) {
        this(logs, keys, new ArrayList<>(), aliases);
    }

    private GroupScope(Scalars logs, List<Key> keys, List<Calculation> calculations, Map<String, Term> aliases) {
        this.logs = logs;
        this.keys = keys;
        this.calculations = calculations;
        this.aliases = aliases;
    }

    GroupScope withoutAliases() {
        return new GroupScope(logs, keys, calculations, Map.of());
    }

    List<Calculation> calculations() {
        return List.copyOf(calculations);
    }

    Optional<Key> key(Term term) {
        return keys.stream().filter(key -> key.term().equals(term)).findFirst();
    }

    @Override
    public Optional<Operand> resolve(Term term) {
        Optional<Operand> key = key(term).map(Key::operand);
        if (key.isEmpty()
                && term instanceof Term.Name(String name)
                && alias(term).isEmpty()) {
            logs.setting().fields().require(name, logs.setting().at(term));
            throw logs.setting()
                    .at(term)
                    .problem("Cannot use non-grouped column [" + name
                            + "]: group by it, or put it in an aggregate function");
        }
        return term instanceof Term.Summary summary ? Optional.of(summarise(summary)) : key;
    }

    @Override
    public Optional<Aliased> alias(Term term) {
        return term instanceof Term.Name(String name)
                        && aliases.containsKey(name)
                        && key(term).isEmpty()
                ? Optional.of(new Aliased(aliases.get(name), withoutAliases()))
                : Optional.empty();
    }

    @Override
    public Optional<RowScope> rows() {
        return Optional.empty();
    }

    private Operand summarise(Term.Summary summary) {
        Term only = summary.filter();
        Filter filter = only == null ? Filter.ALL : logs.conditions().filter(only, true);
        if (summary.arguments().isEmpty()) {
            return result(new Aggregate.Count(), filter, DataType.LONG);
        }
        Term input = summary.arguments().getFirst();
        return switch (summary.kind()) {
            case COUNT -> {
                Filter present = logs.conditions().filter(new Term.Call(Operation.IS_NULL, List.of(input)), false);
                yield result(new Aggregate.Count(), Filter.allOf(filter, present), DataType.LONG);
            }
            case COUNT_DISTINCT ->
                result(
                        new Aggregate.DistinctCount(logs.compileKey(input).values(), EXACT_DISTINCT_COUNT),
                        filter,
                        DataType.LONG);
            case MIN, MAX -> {
                Operand values = logs.compileAll(input);
                boolean least = summary.kind() == Term.Summary.Kind.MIN;
                yield result(
                        least ? new Aggregate.Min(values.values()) : new Aggregate.Max(values.values()),
                        filter,
                        values.type());
            }
            case SUM -> sum(numbers(input), filter);
            case AVG -> result(new Aggregate.Average(numbers(input).values()), filter, DataType.DOUBLE);
            case PERCENTILE -> {
                double percent = logs.constantNumber(summary.arguments().getLast());
                if (!(percent >= 0 && percent <= 100)) {
                    throw logs.setting().at(summary).problem("[PERCENTILE] takes a percentage from 0 to 100");
                }
                yield result(
                        new Aggregate.Quantiles(numbers(input).values(), List.of(percent / 100)),
                        filter,
                        DataType.DOUBLE);
            }
        };
    }

    /** The sum of no values is NULL in SQL, and 0 in the platform. */
    private Operand sum(Operand numbers, Filter filter) {
        Operand total = result(new Aggregate.Sum(numbers.values()), filter, DataType.DOUBLE);
        Operand sum = numbers.type().isWhole() ? Operand.call(BasicFunction.TO_LONG, DataType.LONG, total) : total;
        Filter some = result(new Aggregate.ValueCount(numbers.values()), filter, DataType.LONG)
                .matches(new Test.Range(new Value.Whole(0), false, null, false));
        return Operand.choose(some, sum, Operand.NULL.as(sum.type()));
    }

    private Operand numbers(Term input) {
        return logs.require(logs.compileAll(input), DataType::isNumeric, DataType.LONG, "numeric", input);
    }

    private Operand result(Aggregate aggregate, Filter filter, DataType type) {
        var calculation = new Calculation(aggregate, filter);
        if (!calculations.contains(calculation)) {
            calculations.add(calculation);
        }
        return new Operand(new Expression.Result(calculations.indexOf(calculation), 0, Operand.carrier(type)), type);
    }
}
