package dev.logbridge.translator.search;

import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.translator.index.Targets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/**
 * Every log that passes a filter, a page at a time. Each statement starts where the last one ended, so memory is
 * constant however far the reading goes. Not thread-safe.
 */
public final class HitPages implements Iterator<List<Hit>> {
    /** Small pages share a statement. Reading ahead grows with use, so a scroll that is abandoned costs little. */
    private static final int MAX_READ_AHEAD = 4096;

    private final View view;
    private final RawQuery first;
    private final Deque<Hit> ahead = new ArrayDeque<>();
    private Filter remaining = Filter.ALL;
    private int readSize;
    private boolean exhausted;

    /** @param first the query for the first page; its limit is the size of every page */
    HitPages(View view, RawQuery first) {
        this.view = view;
        this.first = first;
        this.readSize = first.limit();
    }

    /** In order of arrival. */
    public static Iterable<List<Hit>> of(Targets targets, Filter filter, int pageSize) {
        var first = new RawQuery(targets.namespaces(), filter, List.of(), List.of(), List.of(), 0, pageSize);
        return () -> new HitPages(targets.view(), first);
    }

    @Override
    public boolean hasNext() {
        return !peek().isEmpty();
    }

    @Override
    public List<Hit> next() {
        List<Hit> page = peek();
        if (page.isEmpty()) {
            throw new NoSuchElementException();
        }
        skip(page.size());
        return page;
    }

    /** The next page, which stays the next one until it is skipped; empty at the end. */
    List<Hit> peek() {
        if (ahead.size() < first.limit() && !exhausted) {
            read();
        }
        return ahead.stream().limit(first.limit()).toList();
    }

    void skip(int hits) {
        for (int i = 0; i < hits; i++) {
            ahead.removeFirst();
        }
    }

    private void read() {
        Filter filter = Filter.allOf(first.filter(), remaining);
        List<Hit> hits = first.namespaces().isEmpty()
                ? List.of()
                : view.find(
                        new RawQuery(first.namespaces(), filter, List.of(), first.sort(), first.values(), 0, readSize));
        ahead.addAll(hits);
        exhausted = hits.size() < readSize || hits.isEmpty();
        if (!exhausted) {
            remaining = Keyset.after(first.sort(), hits.getLast());
        }
        readSize = (int) Math.max(first.limit(), Math.min(MAX_READ_AHEAD, readSize * 4L));
    }
}
