package dev.logbridge.platform.store;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.cluster.Cluster;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** The tables of the stored format. docs/storage.md describes them. */
public final class Layout {
    public static final int FORMAT_VERSION = 1;

    /** Marks a store that a reader of the first version would see only a part of. That version refuses it. */
    public static final Metadata.Change EXTENDED_FORMAT = new Metadata.Change(Catalog.FORMAT, "version", "2");
    /** The sort key of a log that has no single value of the time field. */
    public static final long NO_TIME = Long.MIN_VALUE;

    public static final int SOURCES_PER_GRANULE = 64;

    public static final Sql.Name METADATA = new Sql.Name("metadata");
    public static final Sql.Name FIELDS = new Sql.Name("fields");
    public static final Sql.Name IDS = new Sql.Name("ids");
    public static final Sql.Name RETIRED = new Sql.Name("retired");

    public static final Sql.Name TIME = new Sql.Name("time");
    public static final Sql.Name SEQUENCE = new Sql.Name("seq");
    public static final Sql.Name NAMESPACE = new Sql.Name("ns");
    public static final Sql.Name ID = new Sql.Name("id");
    public static final Sql.Name ENTRY = new Sql.Name("entry");
    public static final Sql.Name RETIRED_AT = new Sql.Name("retired_at");

    static final List<Sql.Name> SOURCE_COLUMNS = List.of(SEQUENCE, NAMESPACE, ENTRY);

    private static final String DURABLE = "fsync_after_insert = 1, fsync_part_directory = 1,"
            + " min_rows_to_fsync_after_merge = 1, auto_statistics_types = '', old_parts_lifetime = 1";
    private static final String BY_ARRIVAL = "PARTITION BY bitShiftRight(seq, " + Sequences.DAY_SHIFT + ")";
    /** Merging is most of what ingest costs, so it waits for many parts, and tidies a day once that is over. */
    private static final String LOG_SETTINGS = DURABLE
            + ", cleanup_delay_period = 2, max_cleanup_delay_period = 10, cleanup_delay_period_random_add = 1"
            + ", non_replicated_deduplication_window = 100,"
            + " merge_selector_enable_heuristic_to_remove_small_parts_at_right = 0,"
            + " min_age_to_force_merge_seconds = 3600, min_age_to_force_merge_on_partition_only = 1";

    public static final String METADATA_DEFINITION = """
            CREATE TABLE IF NOT EXISTS %s (kind String, key String, revision Int64, value Nullable(String))
            ENGINE = ReplacingMergeTree(revision) ORDER BY (kind, key) SETTINGS\s""" + DURABLE;

    private Layout() {}

    static void createShared(Cluster cluster) {
        cluster.create(FIELDS, """
                CREATE TABLE IF NOT EXISTS %s (
                    ns Int32, scope String, field String, type String, shape String,
                    last_seen_day Int64, earliest Int64, latest Int64, in_every_log UInt8)
                ENGINE = ReplacingMergeTree ORDER BY (ns, scope, field, type, shape) SETTINGS\s""" + DURABLE);
        cluster.create(IDS, """
                CREATE TABLE IF NOT EXISTS %s (ns Int32, id String CODEC(ZSTD(1)), seq Int64 CODEC(T64, LZ4),
                    version Int64 CODEC(T64, LZ4), operation Int64 CODEC(T64, LZ4), deleted UInt8)
                ENGINE = ReplacingMergeTree ORDER BY (ns, id, seq)
                SETTINGS index_granularity = 512, min_compress_block_size = 8192,\s""" + DURABLE);
        cluster.create(RETIRED, """
                CREATE TABLE IF NOT EXISTS %s (ns Int32, seq Int64, retired_at Int64)
                ENGINE = ReplacingMergeTree ORDER BY (ns, seq) SETTINGS\s""" + DURABLE);
    }

    static void createSources(Cluster cluster, Sql.Name table) {
        cluster.create(
                table,
                "CREATE TABLE IF NOT EXISTS %s (seq Int64 CODEC(Delta, LZ4), ns Int32, entry String CODEC(ZSTD(1)))"
                        + " ENGINE = MergeTree " + BY_ARRIVAL + " ORDER BY seq"
                        + " SETTINGS index_granularity = " + SOURCES_PER_GRANULE
                        + ", min_compress_block_size = 8192, string_serialization_version = 'single_stream',"
                        + " write_marks_for_substreams_in_compact_parts = 0, min_parts_to_merge_at_once = 40, merge_selector_base = 100, "
                        + LOG_SETTINGS);
    }

    static void createRows(Cluster cluster, Sql.Name table) {
        String overflow = Arrays.stream(Overflow.values())
                .map(kind -> SqlRenderer.statement(
                        "%s Array(Int64) CODEC(ZSTD(1)), %s Array(%s) CODEC(ZSTD(1)), ",
                        kind.keysColumn(), kind.valuesColumn(), kind.storage().sqlType()))
                .collect(Collectors.joining());
        cluster.create(
                table,
                "CREATE TABLE IF NOT EXISTS %s (time Int64 CODEC(Delta, LZ4), seq Int64 CODEC(Delta, LZ4), ns Int32,"
                        + " id String CODEC(ZSTD(1)), " + overflow + "INDEX by_seq seq TYPE minmax GRANULARITY 1)"
                        + " ENGINE = MergeTree " + BY_ARRIVAL
                        + " ORDER BY (time, seq) SETTINGS min_parts_to_merge_at_once = 12, merge_selector_base = 12, "
                        + LOG_SETTINGS);
    }

    /** The clause that adds a slot's column. Rows written before it existed are read through its default. */
    static String addColumn(Slot slot, Coding coding) {
        return "ADD COLUMN IF NOT EXISTS " + column(slot, coding);
    }

    static String column(Slot slot, Coding coding) {
        boolean dictionary = coding == Coding.DICTIONARY;
        // Prose is scanned often enough for quick decompression to be worth some space.
        boolean prose = slot.type() == FieldType.TOKENS && coding == Coding.PLAIN;
        String codec = switch (slot.storage()) {
            // LZ4 does badly on the lengths of lists.
            case INT64 -> slot.isList() ? "T64, ZSTD(1)" : "T64, LZ4";
            case BYTE -> "LZ4";
            case STRING -> (dictionary || prose) && !slot.isList() ? "LZ4" : "ZSTD(1)";
            case FLOAT64, FLOAT32, ADDRESS -> "ZSTD(1)";
        };
        return SqlRenderer.statement(
                "%s %s DEFAULT %s CODEC(" + codec + ")",
                slot.columnName(),
                slot.columnType(dictionary),
                slot.overflowLookup());
    }

    /** A hint of a user's name, for people who look at the tables. */
    static String readable(String name) {
        String plain = name.replaceAll("[^A-Za-z0-9]", "_");
        return plain.substring(0, Math.min(plain.length(), 32));
    }

    public static Sql isOneOf(Sql column, Collection<? extends Number> numbers) {
        return numbers.isEmpty()
                ? Sql.FALSE
                : new Sql.In(
                        column,
                        numbers.stream()
                                .map(number -> Sql.of(number.longValue()))
                                .toList());
    }

    public static Sql inNamespaces(Collection<Namespace> namespaces) {
        return isOneOf(
                NAMESPACE, namespaces.stream().map(Namespace::id).sorted().toList());
    }
}
