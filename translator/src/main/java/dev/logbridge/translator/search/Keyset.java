package dev.logbridge.translator.search;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Test;
import java.util.ArrayList;
import java.util.List;

/** Turns a position in a sort order into a filter, so that a later page costs no more than the first. */
public final class Keyset {
    private Keyset() {}

    /** The logs that the platform puts after this hit, its own way of breaking ties included. */
    public static Filter after(List<SortKey> keys, Hit hit) {
        var allKeys = new ArrayList<>(keys);
        var position = new ArrayList<>(hit.sortValues());
        if (keys.stream().noneMatch(key -> key.value() == Expression.Property.SEQUENCE)) {
            allKeys.add(new SortKey(
                    Expression.Property.SEQUENCE,
                    !keys.isEmpty() && keys.getLast().descending(),
                    false));
            position.add(new Value.Whole(hit.sequence()));
        }
        return after(allKeys, position);
    }

    /** The keys have at most one value per log. Each level leads with a plain range, which the platform can prune by. */
    public static Filter after(List<SortKey> keys, List<Value> position) {
        int last = keys.size() - 1;
        Filter later = beyond(keys.get(last), position.get(last), false);
        for (int i = last - 1; i >= 0; i--) {
            later = Filter.allOf(
                    beyond(keys.get(i), position.get(i), true),
                    Filter.anyOf(beyond(keys.get(i), position.get(i), false), later));
        }
        return later;
    }

    private static Filter beyond(SortKey key, Value position, boolean inclusive) {
        Filter present = presence(key.value());
        if (position instanceof Value.None) {
            return Filter.anyOf(
                    key.missingFirst() ? present : Filter.NONE, inclusive ? Filter.not(present) : Filter.NONE);
        }
        var range = key.descending()
                ? new Test.Range(null, false, position, inclusive)
                : new Test.Range(position, inclusive, null, false);
        return Filter.anyOf(
                new Filter.Matches(key.value(), range), key.missingFirst() ? Filter.NONE : Filter.not(present));
    }

    private static Filter presence(Expression value) {
        return switch (value) {
            case Expression.Property _, Expression.Constant _, Expression.OrElse(var _, Expression.Constant _) ->
                Filter.ALL;
            case Expression.Nothing _ -> Filter.NONE;
            default -> new Filter.Matches(value, Test.ANY);
        };
    }
}
