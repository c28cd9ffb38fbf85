package dev.logbridge.platform.store;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlType;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The pair of tables, of sources and of searchable rows, that a family of namespaces shares. */
public final class LogTable {
    private static final int ID_PREFIX_LENGTH = 6;
    public static final int ID_DIGITS = 14;

    private final Cluster cluster;
    private final Metadata metadata;
    private final String name;
    private final String idPrefix;
    private final Phrasebooks phrasebooks;
    private final Sql.Name rows;
    private final Sql.Name sources;
    private final ReentrantLock altering = new ReentrantLock();
    private final Map<Sql.Name, Boolean> dictionaryByColumn = new ConcurrentHashMap<>();
    private final Map<Slot, Sql.Name> columnNames = new ConcurrentHashMap<>();
    private final Set<Sql.Name> indexes = ConcurrentHashMap.newKeySet();
    private final AtomicLong indexDrops = new AtomicLong();
    private final Set<Integer> tenants = ConcurrentHashMap.newKeySet();
    private final Set<Sql.Name> hiddenColumns = ConcurrentHashMap.newKeySet();
    private volatile Set<String> overflowFields = Set.of();
    private volatile @Nullable Slot timeKey;
    private volatile boolean created;

    LogTable(Cluster cluster, Metadata metadata, String name) {
        phrasebooks = new Phrasebooks(metadata, name);
        this.cluster = cluster;
        this.name = name;
        idPrefix = name.substring(name.length() - ID_PREFIX_LENGTH);
        rows = new Sql.Name(name + "_rows");
        sources = new Sql.Name(name + "_sources");
        this.metadata = metadata;
        metadata.list(indexesKind()).keySet().forEach(index -> indexes.add(new Sql.Name(index)));
    }

    /** The random end of the name also starts the table's generated ids, which keeps them apart from other tables'. */
    static String newName(String family) {
        return "t_" + Layout.readable(family) + "_" + random(ID_PREFIX_LENGTH);
    }

    /** For the table that logs move to. Their ids stay, and no earlier attempt at the move had this name. */
    String successorName(String label) {
        return "t_" + label + "_" + random(ID_PREFIX_LENGTH) + idPrefix;
    }

    private static String random(int length) {
        var text = new StringBuilder();
        new Random().ints(length, 0, 36).forEach(digit -> text.append(Character.forDigit(digit, 36)));
        return text.toString();
    }

    /** What a declared state calls the table. */
    public String label() {
        return name.substring("t_".length(), name.lastIndexOf('_'));
    }

    public boolean mayBeSharded() {
        return cluster.tenure().hasBegun();
    }

    Cluster cluster() {
        return cluster;
    }

    public String name() {
        return name;
    }

    public Sql.Name rows() {
        return rows;
    }

    public Sql.Name sources() {
        return sources;
    }

    Phrasebooks phrasebooks() {
        return phrasebooks;
    }

    public String idPrefix() {
        return idPrefix;
    }

    /** A generated id spells out its sequence number, so it needs neither storage nor an index. */
    public String generatedId(long sequence) {
        return idPrefix + HexFormat.of().withUpperCase().toHexDigits(sequence, ID_DIGITS);
    }

    /** The sequence number that an id would have been generated from. */
    public OptionalLong sequenceOf(String id) {
        if (id.length() != ID_PREFIX_LENGTH + ID_DIGITS
                || !id.startsWith(idPrefix)
                || !id.chars().skip(ID_PREFIX_LENGTH).allMatch(c -> HexFormat.isHexDigit(c) && c < 'a')) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(HexFormat.fromHexDigitsToLong(id, ID_PREFIX_LENGTH, id.length()));
    }

    /** The ids of the namespaces that may have rows here, deleted ones included until they are purged. */
    public Set<Integer> tenants() {
        return tenants;
    }

    public Optional<Slot> timeKey() {
        return Optional.ofNullable(timeKey);
    }

    void orderBy(Slot key) {
        timeKey = key;
    }

    public boolean isCreated() {
        return created;
    }

    /** Tables are made at the first write, so that an empty namespace costs nothing. */
    public void create() {
        if (!created) {
            withoutAlters(() -> {
                if (!created) {
                    Layout.createSources(cluster, sources);
                    Layout.createRows(cluster, rows);
                    created = true;
                }
            });
        }
    }

    /** For a table that no namespace lives in. No new namespace can join such a table. */
    public void drop() {
        created = false;
        cluster.drop(rows);
        cluster.drop(sources);
    }

    /** Removes the logs of namespaces that live in another table now. */
    public void delete(Collection<Integer> namespaces) {
        if (created) {
            for (Sql.Name table : List.of(rows, sources)) {
                cluster.mutate(
                        "ALTER TABLE %s DELETE WHERE %s SETTINGS mutations_sync = 1",
                        table, Layout.isOneOf(Layout.NAMESPACE, namespaces));
            }
        }
    }

    void found(Sql.Name column, String type) {
        created = true;
        if (column.name().startsWith("f_")) {
            dictionaryByColumn.put(column, type.contains("LowCardinality"));
        }
    }

    public boolean hasIndex(Slot slot, SkipIndex index) {
        return !indexes.isEmpty()
                && column(slot).map(index::on).filter(indexes::contains).isPresent();
    }

    /** A statement that ran while this changed may have counted on an index that was gone. */
    public long indexDrops() {
        return indexDrops.get();
    }

    public long indexCount(SkipIndex index) {
        return dictionaryByColumn.keySet().stream()
                .map(index::on)
                .filter(indexes::contains)
                .count();
    }

    /** Returns once the rows that are there have been indexed. Reads and writes go on meanwhile. */
    public void addIndex(Slot slot, SkipIndex index) {
        Sql.Name column = slot.columnName();
        withoutAlters(() -> cluster.alterShards(
                "ALTER TABLE %s ADD INDEX IF NOT EXISTS %s %s TYPE " + index.type(), rows, index.on(column), column));
        cluster.mutate("ALTER TABLE %s MATERIALIZE INDEX %s SETTINGS mutations_sync = 1", rows, index.on(column));
        // Queries rely on every part having the index, so it counts only from here.
        metadata.put(indexesKind(), index.on(column).name(), "");
        indexes.add(index.on(column));
    }

    /** Up to {@code limit} of the tokens in a slot's index of words that pass a condition. */
    public List<Value> vocabulary(Slot slot, UnaryOperator<Sql> condition, int limit) {
        var token = new Sql.Name("token");
        Select select = SelectBuilder.fromVocabulary(rows, SkipIndex.WORDS.on(slot.columnName()))
                .select(token)
                .where(condition.apply(token))
                .groupBy(List.of(token))
                .orderBy(token, false, false)
                .limit(limit)
                .build();
        return cluster.rowsOfEachShard(select).stream()
                .map(List::getFirst)
                .distinct()
                .limit(limit)
                .toList();
    }

    public void dropIndex(Slot slot, SkipIndex index) {
        Sql.Name name = index.on(slot.columnName());
        indexes.remove(name);
        indexDrops.incrementAndGet();
        metadata.remove(indexesKind(), name.name());
        withoutAlters(() ->
                cluster.alterShards("ALTER TABLE %s DROP INDEX IF EXISTS %s SETTINGS alter_sync = 0", rows, name));
    }

    /** Gives an overflow slot a column, and returns once the rows that are there have been copied into it. */
    public void promote(Slot slot) {
        addColumns(Map.of(slot, Coding.PLAIN));
        if (column(slot).isEmpty()) {
            return;
        }
        Sql.Name column = slot.columnName();
        // Reading the column gives what was written to it, or else its default, so this can never lose a value.
        cluster.mutate("ALTER TABLE %s UPDATE %s = %s WHERE 1 SETTINGS mutations_sync = 1", rows, column, column);
    }

    /** These fields get no new columns. */
    public void keepInOverflow(Set<String> fields) {
        overflowFields = Set.copyOf(fields);
    }

    /** Whether the column is on disk, though it may be on its way out. */
    public boolean storesColumn(Slot slot) {
        return dictionaryByColumn.containsKey(slot.columnName());
    }

    /** Adds a column's values to the overflow of the rows after a sequence number that lack them there. */
    public void copyToOverflow(Slot slot, long after) {
        if (column(slot).isEmpty()) {
            return;
        }
        Overflow overflow = slot.storage().overflow();
        Sql column = slot.columnName();
        Sql key = Sql.of(slot.key());
        boolean nullable = !slot.isList() && slot.type() != FieldType.TOKENS;
        cluster.mutate(
                "ALTER TABLE %1$s UPDATE %2$s = arrayConcat(%2$s, arrayWithConstant(length(%4$s), toInt64(%5$s))),"
                        + " %3$s = arrayConcat(%3$s, %4$s) WHERE %6$s AND NOT has(%2$s, %5$s) AND seq > %7$s"
                        + " SETTINGS mutations_sync = 1",
                rows,
                overflow.keysColumn(),
                overflow.valuesColumn(),
                new Sql.Cast(
                        slot.isList() ? column : Fn.array.of(Fn.assumeNotNull.of(column)),
                        new SqlType.ArrayOf(overflow.storage().sqlType())),
                key,
                nullable ? Fn.isNotNull.of(column) : Fn.notEmpty.of(column),
                Sql.of(after));
    }

    /** From here on, reads and writes use the overflow. */
    public void hideColumn(Slot slot) {
        hiddenColumns.add(slot.columnName());
        columnNames.remove(slot);
    }

    public void dropColumn(Slot slot) {
        Arrays.stream(SkipIndex.values()).forEach(index -> dropIndex(slot, index));
        withoutAlters(() -> {
            cluster.dropColumn(rows, slot.columnName());
            dictionaryByColumn.remove(slot.columnName());
            hiddenColumns.remove(slot.columnName());
        });
    }

    public int columnCount() {
        return dictionaryByColumn.size();
    }

    public Optional<Sql.Name> column(Slot slot) {
        return Optional.ofNullable(columnNames.computeIfAbsent(slot, _ -> {
            Sql.Name column = slot.columnName();
            return dictionaryByColumn.containsKey(column) && !hiddenColumns.contains(column) ? column : null;
        }));
    }

    public boolean isDictionary(Slot slot) {
        return column(slot).map(dictionaryByColumn::get).orElse(false);
    }

    public void addColumns(Map<Slot, Coding> wanted) {
        var codings = new LinkedHashMap<>(wanted);
        codings.keySet().removeIf(slot -> overflowFields.contains(slot.field()));
        if (codings.isEmpty()) {
            return;
        }
        withoutAlters(() -> {
            String clauses = codings.entrySet().stream()
                    .map(column -> Layout.addColumn(column.getKey(), column.getValue()))
                    .collect(Collectors.joining(", "));
            cluster.alterColumns(rows, clauses);
            codings.forEach(
                    (slot, coding) -> dictionaryByColumn.putIfAbsent(slot.columnName(), coding == Coding.DICTIONARY));
            codings.keySet().forEach(slot -> hiddenColumns.remove(slot.columnName()));
        });
    }

    /** Stops coding a column whose values turned out to be mostly distinct. Old parts are rewritten in the background. */
    public void dropDictionary(Slot slot, Coding coding) {
        withoutAlters(() -> {
            cluster.alterColumns(rows, "MODIFY COLUMN " + Layout.column(slot, coding) + " SETTINGS alter_sync = 0");
            dictionaryByColumn.put(slot.columnName(), false);
        });
    }

    String indexesKind() {
        return "platform.indexes." + name;
    }

    /** Runs an ALTER, or an insert of rows: one that spanned the adding of an index would make a part without it. */
    public void withoutAlters(Runnable change) {
        altering.lock();
        try {
            change.run();
        } finally {
            altering.unlock();
        }
    }
}
