package dev.logbridge.platform.query;

import dev.logbridge.platform.Namespace;
import java.util.List;

/**
 * Logs that pass a filter, sorted and paged. Ties are broken by sequence number, in the direction of the last sort key
 * (ascending if there is none). If the steps make groups, offset and limit apply within each.
 *
 * @param values extra expressions to return with each hit
 */
public record RawQuery(
        List<Namespace> namespaces,
        Filter filter,
        List<Step> steps,
        List<SortKey> sort,
        List<Expression> values,
        int offset,
        int limit)
        implements PlatformQuery {

    public RawQuery {
        namespaces = List.copyOf(namespaces);
        steps = List.copyOf(steps);
        sort = List.copyOf(sort);
        values = List.copyOf(values);
        if (offset < 0 || limit < 0) {
            throw new IllegalArgumentException("offset and limit must not be negative");
        }
    }

    public RawQuery withFilter(Filter other) {
        return new RawQuery(namespaces, other, steps, sort, values, offset, limit);
    }
}
