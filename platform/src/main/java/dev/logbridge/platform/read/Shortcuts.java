package dev.logbridge.platform.read;

import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.platform.query.RawQuery;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Answers a query in the quickest way that the platform has: from rollups, from cached columns, or by the least that
 * can be asked of ClickHouse.
 *
 * @param request tells the queries of one request from those of the next
 */
record Shortcuts(Reader reader, ViewTimeline timeline, int request) {
    List<Hit> find(RawQuery query) {
        return fromColumns(query).orElseGet(() -> pruned(query, query::withFilter, this::fromColumns, timeline::find));
    }

    List<Group> aggregate(GroupedQuery query) {
        return fromRollups(query)
                .or(() -> fromColumns(query))
                .orElseGet(
                        () -> pruned(query, query::withFilter, this::fromColumns, rest -> timeline.scan(rest, false)));
    }

    /** A filter that has lost some of its fields may now fit the cache. */
    private <Q extends PlatformQuery, T> T pruned(
            Q query, Function<Filter, Q> withFilter, Function<Q, Optional<T>> cached, Function<Q, T> scan) {
        Filter filter = prune(query);
        Q rest = withFilter.apply(filter);
        return (filter.equals(query.filter()) ? Optional.<T>empty() : cached.apply(rest))
                .orElseGet(() -> scan.apply(rest));
    }

    private Optional<List<Group>> fromRollups(GroupedQuery query) {
        return reader.isOn(Optimisation.ROLLUPS) && isLarge()
                ? reader.rollups().answer(query, timeline.scanningBy(this::fromColumns), () -> fromColumns(query))
                : Optional.empty();
    }

    private Optional<List<Group>> fromColumns(GroupedQuery query) {
        return reader.isOn(Optimisation.COLUMN_CACHE)
                ? reader.columnCache().aggregate(query, timeline, request)
                : Optional.empty();
    }

    private Optional<List<Hit>> fromColumns(RawQuery query) {
        return reader.isOn(Optimisation.COLUMN_CACHE)
                ? reader.columnCache().find(query, timeline, request)
                : Optional.empty();
    }

    private Filter prune(PlatformQuery query) {
        if (!isLarge()) {
            return query.filter();
        }
        return Alternatives.prune(query.filter(), timeline, (filter, indexed) -> {
            GroupedQuery count = GroupedQuery.count(query.namespaces(), filter);
            return fromColumns(count)
                    .or(() -> indexed ? Optional.of(timeline.scan(count, false)) : Optional.empty())
                    .map(Group::total);
        });
    }

    private boolean isLarge() {
        return reader.isEager() || !timeline.isSmall();
    }
}
