package dev.logbridge.translator.script;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.query.Test;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Measures expressions as the trees that SQL makes of them. A variable shares its expression among its uses, so a short
 * script such as {@code x += x} repeated can stand for an exponentially large one.
 */
final class Growth {
    static final int MAX_NODES = 20_000;

    private static final int CHARACTERS_PER_NODE = 32;

    private record Measure(long nodes, boolean canFail) {}

    private final Map<Object, Measure> measured = new IdentityHashMap<>();

    void check(Symbol symbol) {
        if (measure(symbol).nodes() > MAX_NODES) {
            throw Fault.unsupported("a calculation of more than " + MAX_NODES + " operations for each log");
        }
    }

    boolean canFail(Filter filter) {
        return measure(filter).canFail();
    }

    private Measure measure(Object node) {
        Measure known = measured.get(node);
        if (known != null) {
            return known;
        }
        long nodes = ownSize(node);
        boolean canFail = node instanceof Expression.Required
                || (node instanceof Expression.Call call
                        && call.type() == ValueType.LONG
                        && (call.function() == BasicFunction.DIVIDE || call.function() == BasicFunction.REMAINDER));
        for (Object part : parts(node)) {
            Measure inner = measure(part);
            nodes += inner.nodes() * repeats(node);
            canFail |= inner.canFail();
        }
        var measure = new Measure(nodes, canFail);
        measured.put(node, measure);
        return measure;
    }

    private static int ownSize(Object node) {
        return switch (node) {
            case Expression.Stretch stretch -> 1 + stretch.edges().size() / 4;
            case Expression.Constant(Value.Text(String text)) -> 1 + text.length() / CHARACTERS_PER_NODE;
            case Filter.Matches(var _, Test.OneOf(List<Value> values))
            when values.getFirst() instanceof Value.Text text ->
                1 + text.value().length() / CHARACTERS_PER_NODE;
            default -> 1;
        };
    }

    private static int repeats(Object node) {
        return switch (node) {
            case Expression.Call(ScriptFunction function, var _, var _) -> function.repeats();
            case Expression.Required _, Expression.Where _, Expression.Nth _ -> 2;
            default -> 1;
        };
    }

    private static List<?> parts(Object node) {
        return switch (node) {
            case Symbol.Computed computed -> List.of(computed.expression());
            case Symbol.Truth truth -> List.of(truth.filter());
            case Symbol.Moment moment -> List.of(moment.ticks());
            case Symbol.Named named -> List.of(named.number());
            case Symbol.Point point -> List.of(point.encoded());
            case Symbol.Pieces pieces -> List.of(pieces.text());
            case Symbol.Items items -> items.items();
            case Symbol.Either either -> List.of(either.condition(), either.then(), either.otherwise());
            case Expression.Call call -> call.arguments();
            case Expression.Stretch stretch -> List.of(stretch.values());
            case Expression.Reduce reduce -> List.of(reduce.values());
            case Expression.Nth nth -> List.of(nth.values(), nth.index());
            case Expression.Distinct distinct -> List.of(distinct.values());
            case Expression.Where where -> List.of(where.values());
            case Expression.OrElse orElse -> List.of(orElse.values(), orElse.fallback());
            case Expression.Required required -> List.of(required.values());
            case Expression.Choose choose -> List.of(choose.condition(), choose.then(), choose.otherwise());
            case Expression.Union union -> union.parts();
            case Expression.Holds holds -> List.of(holds.filter());
            case Filter.AllOf all -> all.filters();
            case Filter.AnyOf any -> any.filters();
            case Filter.Not not -> List.of(not.filter());
            case Filter.Matches matches -> List.of(matches.values());
            default -> List.of();
        };
    }
}
