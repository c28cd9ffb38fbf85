package dev.logbridge.platform.query;

import java.util.List;

/**
 * Which groups to return. The filter and the order read {@link Expression.Key} and {@link Expression.Result}. Ties are
 * broken by the keys, ascending.
 *
 * @param parentKeys how many leading keys make a parent; {@code limit} applies within each parent
 * @param maxGroups a result with more rows fails with {@code TOO_MANY_GROUPS}
 */
public record Selection(Filter having, List<SortKey> order, int parentKeys, int limit, int maxGroups) {
    public static final int UNLIMITED = Integer.MAX_VALUE;

    public Selection {
        order = List.copyOf(order);
        if (parentKeys < 0 || limit < 0 || maxGroups < 0) {
            throw new IllegalArgumentException("limits must not be negative");
        }
    }

    /** Every group, in key order. */
    public static Selection all(int maxGroups) {
        return new Selection(Filter.ALL, List.of(), 0, UNLIMITED, maxGroups);
    }
}
