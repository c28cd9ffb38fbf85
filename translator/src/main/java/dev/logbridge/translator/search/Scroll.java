package dev.logbridge.translator.search;

import dev.logbridge.platform.query.Hit;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What remains of a scrolled search. */
final class Scroll {
    private final ReentrantLock turn = new ReentrantLock();
    private final HitPages pages;
    private final HitFetcher fetcher;
    private final Shards shards;
    private final @Nullable Total total;

    Scroll(HitPages pages, HitFetcher fetcher, Shards shards, @Nullable Total total) {
        this.pages = pages;
        this.fetcher = fetcher;
        this.shards = shards;
        this.total = total;
    }

    Shards shards() {
        return shards;
    }

    /** The position moves only once the page is in hand, so a request that fails can be repeated without a gap. */
    SearchHits nextPage() {
        turn.lock();
        try {
            List<Hit> page = pages.peek();
            SearchHits hits = fetcher.page(total, fetcher.fetch(page));
            pages.skip(page.size());
            return hits;
        } finally {
            turn.unlock();
        }
    }
}
