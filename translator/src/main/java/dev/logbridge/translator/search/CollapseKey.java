package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.index.FieldValues;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldKind;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The field that hits are collapsed on. Logs that lack it make one group, whose key is {@code None}. */
record CollapseKey(String field, Expression values) {
    private static final int MIN_BATCH = 500;
    private static final int MAX_BATCH = 20_000;

    static CollapseKey of(String field, Targets targets) {
        Optional<FieldKind> kind = targets.field(field).map(mapping -> mapping.kind());
        if (kind.isPresent() && kind.get() != FieldKind.KEYWORD && !kind.get().isNumeric()) {
            throw RequestException.illegalArgument(
                    "unknown type for collapse field `" + field + "`, only keywords and numbers are accepted");
        }
        return new CollapseKey(
                field,
                targets.groupingValues(field)
                        .map(FieldValues::expression)
                        .orElseThrow(() -> RequestException.illegalArgument(
                                "no mapping found for `" + field + "` in order to collapse on")));
    }

    /**
     * The first hit of each group, paged as the query asks. Each round reads the best hits of the groups not yet seen,
     * so one round is usually enough and memory does not depend on the number of groups.
     */
    List<Hit> leaders(View view, RawQuery page) {
        int wanted = page.offset() + page.limit();
        List<Expression> withKey =
                Stream.concat(page.values().stream(), Stream.of(values)).toList();
        var leaders = new LinkedHashMap<Value, Hit>();
        int batch = Math.clamp(wanted * 4L, MIN_BATCH, MAX_BATCH);
        boolean more = true;
        while (more && leaders.size() < wanted) {
            Filter unseen = Filter.allOf(page.filter(), Filter.not(among(leaders.keySet())));
            List<Hit> hits =
                    view.find(new RawQuery(page.namespaces(), unseen, List.of(), page.sort(), withKey, 0, batch));
            hits.forEach(hit -> leaders.putIfAbsent(keyOf(hit), hit));
            more = hits.size() == batch;
            batch = Math.min(batch * 4, MAX_BATCH);
        }
        return leaders.values().stream().skip(page.offset()).limit(page.limit()).toList();
    }

    /** Of a hit that {@link #leaders} found. */
    Value keyOf(Hit hit) {
        List<Value> found = hit.values().getLast();
        if (found.stream().distinct().count() > 1) {
            throw RequestException.illegalArgument(
                    "failed to collapse, the field [" + field + "] must be single valued");
        }
        return found.isEmpty() ? Value.NONE : found.getFirst();
    }

    Filter among(Collection<Value> keys) {
        List<Value> present =
                keys.stream().filter(key -> !(key instanceof Value.None)).toList();
        return Filter.anyOf(
                present.isEmpty() ? Filter.NONE : new Filter.Matches(values, new Test.OneOf(present)),
                present.size() == keys.size() ? Filter.NONE : Filter.not(new Filter.Matches(values, Test.ANY)));
    }

    /** Groups by the key, the logs that lack it included. */
    List<Step> steps() {
        Value placeholder = switch (values.type()) {
            case STRING -> new Value.Text("");
            case DOUBLE -> new Value.Real(0);
            default -> new Value.Whole(0);
        };
        return List.of(
                new Step.GroupBy(new Expression.Holds(new Filter.Matches(values, Test.ANY))),
                new Step.GroupBy(new Expression.OrElse(values, new Expression.Constant(placeholder))));
    }

    /** The key that a row's first keys stand for, when it was grouped by {@link #steps}. */
    static Value keyOfRow(List<Value> keys) {
        return keys.getFirst().equals(new Value.Bool(true)) ? keys.get(1) : Value.NONE;
    }
}
