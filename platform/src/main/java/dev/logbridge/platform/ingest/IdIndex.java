package dev.logbridge.platform.ingest;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.SourceStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;

/** Finds the last write to an id: among those not yet flushed, in the table of ids, or from a generated id itself. */
final class IdIndex {
    private static final int IDS_PER_LOOKUP = 50_000;

    private final Cluster cluster;
    private final SourceStore sources;
    private final LogTable table;
    private final Map<Key, State> unflushed = new ConcurrentHashMap<>();
    /** Namespaces created since start-up, all of whose ids are in {@link #written}. */
    private final Set<Integer> startedEmpty = ConcurrentHashMap.newKeySet();

    private final WrittenIds written;

    record Key(int namespace, String id) {}

    record State(long sequence, long version, long operation, boolean deleted) {
        static State of(Entry entry) {
            return new State(entry.sequence(), entry.version(), entry.operation(), entry.deleted());
        }
    }

    /** A write to an id, without its source. */
    record Change(Key key, State state, long replaces) {
        static Change of(Entry entry) {
            return new Change(new Key(entry.namespace(), entry.id()), State.of(entry), entry.replaces());
        }
    }

    IdIndex(Cluster cluster, SourceStore sources, LogTable table, WrittenIds written) {
        this.written = written;
        this.cluster = cluster;
        this.sources = sources;
        this.table = table;
    }

    void startEmpty(Namespace namespace) {
        startedEmpty.add(namespace.id());
    }

    Map<Key, State> lookUp(Collection<Key> keys) {
        var found = new HashMap<Key, State>();
        var wanted = new HashMap<Integer, List<Sql>>();
        // Memory is read first: a change leaves it only once the table has it.
        for (Key key : keys) {
            State state = unflushed.get(key);
            if (state != null) {
                found.put(key, state);
            } else if (!startedEmpty.contains(key.namespace()) || written.mayHold(key)) {
                wanted.computeIfAbsent(key.namespace(), _ -> new ArrayList<>()).add(Sql.of(key.id()));
            }
        }
        wanted.forEach((namespace, ids) -> {
            for (int from = 0; from < ids.size(); from += IDS_PER_LOOKUP) {
                readStored(namespace, ids.subList(from, Math.min(ids.size(), from + IDS_PER_LOOKUP)), found);
            }
        });
        readGenerated(keys, found);
        return found;
    }

    private void readStored(int namespace, List<Sql> ids, Map<Key, State> found) {
        Select select = SelectBuilder.from(Layout.IDS)
                .allColumns()
                .where(Sql.and(Fn.equals.of(Layout.NAMESPACE, Sql.of(namespace)), new Sql.In(Layout.ID, ids)))
                .build();
        for (List<Value> row : cluster.home().rows(select)) {
            var state = new State(
                    row.get(2).asLong(),
                    row.get(3).asLong(),
                    row.get(4).asLong(),
                    row.get(5).asLong() != 0);
            found.merge(
                    new Key(namespace, row.get(1).asText()),
                    state,
                    BinaryOperator.maxBy(Comparator.comparingLong(State::sequence)));
        }
    }

    private void readGenerated(Collection<Key> keys, Map<Key, State> found) {
        var sequences = new ArrayList<Long>();
        keys.stream()
                .filter(key -> !found.containsKey(key))
                .forEach(key -> table.sequenceOf(key.id()).ifPresent(sequences::add));
        for (Entry entry : sources.read(table, sequences).values()) {
            if (entry.id().isEmpty()) {
                found.putIfAbsent(new Key(entry.namespace(), table.generatedId(entry.sequence())), State.of(entry));
            }
        }
    }

    void remember(List<Change> changes) {
        for (Change change : changes) {
            written.add(change.key());
            unflushed.put(change.key(), change.state());
        }
    }

    /** Stores the changes and the logs that they retire. Storing them again is harmless. */
    void store(List<Change> changes) {
        var ids = new Bytes(256);
        var retired = new Bytes(256);
        for (Change change : changes) {
            State state = change.state();
            ids.int32(change.key().namespace());
            ids.string(change.key().id());
            ids.int64(state.sequence());
            ids.int64(state.version());
            ids.int64(state.operation());
            ids.int8(state.deleted() ? 1 : 0);
            if (change.replaces() != 0) {
                retired.int32(change.key().namespace());
                retired.int64(change.replaces());
                retired.int64(state.sequence());
            }
        }
        if (ids.size() > 0) {
            cluster.home().insertRows(Layout.IDS, ids);
        }
        if (retired.size() > 0) {
            cluster.retire(retired);
        }
        changes.forEach(change -> unflushed.remove(change.key(), change.state()));
    }
}
