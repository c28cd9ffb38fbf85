package dev.logbridge.translator.sql;

import dev.logbridge.dsl.sql.Term;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Names are the fields of one log, or else the aliases of columns. */
final class RowScope implements Scope {
    private final Setting setting;
    private final Filter logs;
    private final Map<String, Term> aliases;
    private final Map<String, Expression> multiValued;
    private final Map<Expression, Optional<View.TimeBounds>> spans;

    /** @param logs those that terms will be applied to, or more */
    RowScope(Setting setting, Filter logs, Map<String, Term> aliases) {
        this(setting, logs, aliases, new LinkedHashMap<>(), new HashMap<>());
    }

    private RowScope(
            Setting setting,
            Filter logs,
            Map<String, Term> aliases,
            Map<String, Expression> multiValued,
            Map<Expression, Optional<View.TimeBounds>> spans) {
        this.setting = setting;
        this.logs = logs;
        this.aliases = aliases;
        this.multiValued = multiValued;
        this.spans = spans;
    }

    RowScope withoutAliases() {
        return new RowScope(setting, logs, Map.of(), multiValued, spans);
    }

    /** Within an expression, a field with several values gives its least, as in Elasticsearch. */
    @Override
    public Optional<Operand> resolve(Term term) {
        return resolveAll(term).map(all -> {
            if (!(term instanceof Term.Name(String name)) || !setting.fields().isMultiValued(name, setting.at(term))) {
                return all;
            }
            multiValued.put(name, all.values());
            return new Operand(new Expression.Reduce(Expression.Reduction.MIN, all.values()), all.type());
        });
    }

    @Override
    public Optional<Operand> resolveAll(Term term) {
        if (term instanceof Term.Summary) {
            throw setting.at(term)
                    .problem("Cannot use an aggregate function here: not in WHERE, in GROUP BY or inside another");
        }
        return field(term).map(name -> setting.fields().read(name, false, setting.at(term)));
    }

    /** The field that the term names, which may not exist. */
    Optional<String> field(Term term) {
        return term instanceof Term.Name(String name) && alias(term).isEmpty() ? Optional.of(name) : Optional.empty();
    }

    @Override
    public Optional<Aliased> alias(Term term) {
        return term instanceof Term.Name(String name)
                        && aliases.containsKey(name)
                        && !setting.fields().has(name)
                ? Optional.of(new Aliased(aliases.get(name), withoutAliases()))
                : Optional.empty();
    }

    @Override
    public Optional<RowScope> rows() {
        return Optional.of(this);
    }

    /** The fields that have been cut to one value so far, with all of their values. */
    Map<String, Expression> multiValued() {
        return new LinkedHashMap<>(multiValued);
    }

    /** The first and last of some times, which takes a statement. */
    Optional<View.TimeBounds> span(Expression times) {
        return spans.computeIfAbsent(times, _ -> {
            List<Calculation> ends =
                    List.of(Calculation.of(new Aggregate.Min(times)), Calculation.of(new Aggregate.Max(times)));
            List<Value> found = setting.targets()
                    .view()
                    .aggregate(GroupedQuery.of(setting.targets().namespaces(), logs, List.of(), ends, Selection.all(1)))
                    .getFirst()
                    .results();
            return found.getFirst() instanceof Value.Whole(long first)
                    ? Optional.of(new View.TimeBounds(first, found.getLast().asLong()))
                    : Optional.empty();
        });
    }
}
