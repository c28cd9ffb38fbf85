package dev.logbridge.platform.ingest;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.StoredLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What gets by id found, which holds until the table's next commit. A UI reads its settings and saved objects again for
 * every panel, and each read would cost two statements.
 */
final class RecentGets {
    private static final int MAX_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 200;
    /** More at once are a batch of updates, which is about to replace them. */
    private static final int MAX_IDS = 200;
    /** Retention removes logs without a commit. */
    private static final Duration LIFETIME = Duration.ofMinutes(1);

    private record Key(Namespace namespace, String id) {}

    private record Found(long commits, @Nullable StoredLog log) {}

    private final Cache<Key, Found> found = Caffeine.newBuilder()
            .expireAfterWrite(LIFETIME)
            .maximumWeight(MAX_BYTES)
            .weigher(RecentGets::bytes)
            .build();

    private static int bytes(Key key, Found found) {
        StoredLog log = found.log();
        return ENTRY_BYTES + 2 * key.id().length() + (log == null ? 0 : log.source().length);
    }

    Map<String, StoredLog> get(TableWriter writer, Namespace namespace, Collection<String> ids) {
        if (ids.size() > MAX_IDS) {
            return writer.get(namespace, ids);
        }
        // Read first, so that a commit during the lookup outdates what it finds.
        long commits = writer.commits();
        var logs = new HashMap<String, StoredLog>();
        var unknown = new ArrayList<String>();
        for (String id : ids) {
            Found known = found.getIfPresent(new Key(namespace, id));
            if (known == null || known.commits() != commits) {
                unknown.add(id);
            } else if (known.log() != null) {
                logs.put(id, known.log());
            }
        }
        if (!unknown.isEmpty()) {
            logs.putAll(writer.get(namespace, unknown));
            unknown.forEach(id -> found.put(new Key(namespace, id), new Found(commits, logs.get(id))));
        }
        return logs;
    }
}
