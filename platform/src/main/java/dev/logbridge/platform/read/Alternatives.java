package dev.logbridge.platform.read;

import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.query.TimeWindow;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.SkipIndex;
import dev.logbridge.platform.store.Slot;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/**
 * Drops the alternatives of a filter that no log in its range matches. A word that is sought in every field occurs in
 * one or two of them, and ClickHouse would read them all, because no index can skip a granule for a part of an OR.
 *
 * @param counter counts the logs that pass a filter, if that is cheap
 */
record Alternatives(ViewTimeline timeline, Filter range, Counter counter) {
    private static final int WORTHWHILE = 4;
    private static final int MAX_COUNTED = 40;

    interface Counter {
        /** @param indexed whether an index makes a statement cheap */
        Optional<Long> count(Filter filter, boolean indexed);
    }

    static Filter prune(Filter filter, ViewTimeline timeline, Counter counter) {
        TimeWindow window = TimeWindow.of(filter, timeline.timeField());
        Filter range =
                window.bounded() ? TimeWindow.between(timeline.timeField(), window.from(), window.to()) : Filter.ALL;
        return new Alternatives(timeline, range, counter).prune(filter);
    }

    private Filter prune(Filter filter) {
        return switch (filter) {
            case Filter.AllOf(List<Filter> parts) ->
                Filter.allOf(parts.stream().map(this::prune).toList());
            case Filter.AnyOf(List<Filter> parts) ->
                Filter.anyOf(withMatches(parts).stream().map(this::prune).toList());
            case Filter.Not(Filter inner) -> Filter.not(prune(inner));
            default -> filter;
        };
    }

    private List<Filter> withMatches(List<Filter> parts) {
        if (parts.stream().flatMap(part -> field(part).stream()).distinct().count() < WORTHWHILE) {
            return parts;
        }
        List<Filter> counted = parts.stream()
                .filter(part ->
                        everySlot(part, (table, slot) -> table.column(slot).isPresent()))
                .limit(MAX_COUNTED)
                .toList();
        List<Optional<Long>> counts =
                Parallel.map(counted, part -> counter.count(Filter.allOf(range, part), isIndexed(part)));
        var kept = new LinkedHashSet<>(parts);
        for (int i = 0; i < counted.size(); i++) {
            if (counts.get(i).equals(Optional.of(0L))) {
                kept.remove(counted.get(i));
            }
        }
        return List.copyOf(kept);
    }

    private boolean isIndexed(Filter part) {
        // An index of words finds a single word even inside an OR.
        return part instanceof Filter.Phrase
                ? everySlot(part, (table, slot) -> table.hasIndex(slot, SkipIndex.WORDS))
                : part instanceof Filter.Matches(var _, Test.OneOf _)
                        && everySlot(part, (table, slot) -> table.hasIndex(slot, SkipIndex.VALUES));
    }

    /** False for a filter that is not about one field. */
    private boolean everySlot(Filter part, BiPredicate<LogTable, Slot> test) {
        return field(part)
                .filter(field -> timeline.tables().stream()
                        .allMatch(view -> view.tenants().stream()
                                .flatMap(tenant -> tenant.schema().slots(field).stream())
                                .filter(Slot::holdsValues)
                                .allMatch(slot -> slot.scope().isEmpty() && test.test(view.table(), slot))))
                .isPresent();
    }

    private static Optional<String> field(Filter part) {
        return switch (part) {
            case Filter.Matches(Expression.Field field, var _) -> Optional.of(field.name());
            case Filter.Phrase phrase -> Optional.of(phrase.field());
            default -> Optional.empty();
        };
    }
}
