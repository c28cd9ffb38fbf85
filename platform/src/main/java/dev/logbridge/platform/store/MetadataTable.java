package dev.logbridge.platform.store;

import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Keeps {@link Metadata} in one table, as the newest revision of each key. */
public final class MetadataTable implements Metadata {
    private final Supplier<ClickHouse> home;
    private final Map<String, ConcurrentSkipListMap<String, String>> kinds = new ConcurrentHashMap<>();
    private final ReentrantLock writing = new ReentrantLock();
    private long revision;

    public MetadataTable(Supplier<ClickHouse> home) {
        this.home = home;
    }

    /** Reads the table anew. It is for start-up, when nothing else uses it. */
    public void load(ClickHouse clickHouse) {
        kinds.clear();
        var order = new Sql.Name("revision");
        Select all = SelectBuilder.from(Layout.METADATA)
                .allColumns()
                .orderBy(order, false, false)
                .build();
        for (List<Value> row : clickHouse.rows(all)) {
            revision = row.get(2).asLong();
            String value = row.get(3) instanceof Value.Text(String text) ? text : null;
            remember(new Change(row.get(0).asText(), row.get(1).asText(), value));
        }
    }

    @Override
    public Optional<String> get(String kind, String key) {
        return Optional.ofNullable(entries(kind).get(key));
    }

    @Override
    public SortedMap<String, String> list(String kind) {
        return Collections.unmodifiableSortedMap(new TreeMap<>(entries(kind)));
    }

    @Override
    public void apply(List<Change> changes) {
        if (changes.isEmpty()) {
            return;
        }
        writing.lock();
        try {
            var rows = new Bytes(256);
            for (Change change : changes) {
                rows.string(change.kind());
                rows.string(change.key());
                rows.int64(++revision);
                String value = change.value();
                rows.int8(value == null ? 1 : 0);
                if (value != null) {
                    rows.string(value);
                }
            }
            home.get().insertRows(Layout.METADATA, rows);
            changes.forEach(this::remember);
        } finally {
            writing.unlock();
        }
    }

    private void remember(Change change) {
        if (change.value() == null) {
            entries(change.kind()).remove(change.key());
        } else {
            entries(change.kind()).put(change.key(), change.value());
        }
    }

    private ConcurrentSkipListMap<String, String> entries(String kind) {
        return kinds.computeIfAbsent(kind, _ -> new ConcurrentSkipListMap<>());
    }
}
