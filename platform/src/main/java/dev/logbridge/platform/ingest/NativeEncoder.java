package dev.logbridge.platform.ingest;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import dev.logbridge.platform.sql.SqlType;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.Overflow;
import dev.logbridge.platform.store.Slot;
import dev.logbridge.platform.store.Storage;
import dev.logbridge.platform.store.StringPool;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Writes blocks of rows in ClickHouse's {@code Native} format, which the server takes with no parsing. */
final class NativeEncoder {
    private static final long DICTIONARY_VERSION = 1;
    /** The block brings its own dictionary. */
    private static final long OWN_KEYS = 1 << 9 | 1 << 10;

    private static final SqlType INT64 = SqlType.Simple.Int64;

    private final Map<Slot, Column> columns = new LinkedHashMap<>();
    private final Bytes out = new Bytes(64 << 10);

    private record Column(Sql.Name name, boolean dictionary, String type) {}

    /** Fixes the columns for one insert. The other slots go to the overflow. */
    NativeEncoder(LogTable table, Collection<Slot> slots) {
        for (Slot slot : slots) {
            boolean dictionary = table.isDictionary(slot);
            table.column(slot)
                    .ifPresent(name -> columns.put(
                            slot, new Column(name, dictionary, SqlRenderer.render(slot.columnType(dictionary)))));
        }
    }

    List<Sql.Name> columnNames() {
        var names = new ArrayList<>(List.of(Layout.TIME, Layout.SEQUENCE, Layout.NAMESPACE, Layout.ID));
        for (Overflow overflow : Overflow.values()) {
            names.add(overflow.keysColumn());
            names.add(overflow.valuesColumn());
        }
        columns.values().forEach(column -> names.add(column.name()));
        return names;
    }

    void write(List<PlacedBlock> blocks, OutputStream stream) throws IOException {
        out.truncate(0);
        int width = columnNames().size();
        for (PlacedBlock placed : blocks) {
            int rows = placed.block().rowCount();
            out.varint(width);
            out.varint(rows);
            writeFixedColumns(placed);
            writeOverflow(placed);
            for (Map.Entry<Slot, Column> column : columns.entrySet()) {
                Slot slot = column.getKey();
                ValueBuffer buffer = placed.buffers().get(slot);
                writeColumn(slot, column.getValue(), buffer == null ? new ValueBuffer(slot) : buffer, rows);
                if (out.size() > 48 << 10) {
                    out.drainTo(stream);
                }
            }
        }
        out.drainTo(stream);
    }

    private void writeFixedColumns(PlacedBlock placed) {
        RowBlock block = placed.block();
        header(Layout.TIME, INT64);
        Arrays.stream(placed.times()).forEach(out::int64);
        header(Layout.SEQUENCE, INT64);
        IntStream.range(0, block.rowCount()).forEach(row -> out.int64(block.sequence(row)));
        header(Layout.NAMESPACE, SqlType.Simple.Int32);
        int namespace = block.tenant.namespace().id();
        IntStream.range(0, block.rowCount()).forEach(_ -> out.int32(namespace));
        header(Layout.ID, SqlType.Simple.String);
        IntStream.range(0, block.rowCount()).forEach(row -> out.string(block.id(row)));
    }

    private void writeOverflow(PlacedBlock placed) {
        var byKind = new EnumMap<Overflow, List<Map.Entry<Slot, ValueBuffer>>>(Overflow.class);
        for (Map.Entry<Slot, ValueBuffer> buffer : placed.buffers().entrySet()) {
            if (!columns.containsKey(buffer.getKey())) {
                byKind.computeIfAbsent(buffer.getKey().storage().overflow(), _ -> new ArrayList<>())
                        .add(buffer);
            }
        }
        for (Overflow overflow : Overflow.values()) {
            writeOverflow(
                    overflow,
                    byKind.getOrDefault(overflow, List.of()),
                    placed.block().rowCount());
        }
    }

    /** Turns buffers, which hold values by field, into arrays, which hold them by row. */
    private void writeOverflow(Overflow overflow, List<Map.Entry<Slot, ValueBuffer>> buffers, int rows) {
        int[] next = new int[rows + 1];
        buffers.forEach(entry -> {
            for (int i = 0; i < entry.getValue().count; i++) {
                next[entry.getValue().rows[i] + 1]++;
            }
        });
        Arrays.parallelPrefix(next, Integer::sum);
        int total = next[rows];
        long[] keys = new long[total];
        long[] values = new long[total];
        var pools = new StringPool[total];
        for (Map.Entry<Slot, ValueBuffer> entry : buffers) {
            long key = entry.getKey().key();
            ValueBuffer buffer = entry.getValue();
            for (int i = 0; i < buffer.count; i++) {
                int at = next[buffer.rows[i]]++;
                keys[at] = key;
                values[at] = buffer.values[i];
                pools[at] = buffer.strings;
            }
        }
        header(overflow.keysColumn(), new SqlType.ArrayOf(INT64));
        Arrays.stream(next, 0, rows).forEach(out::int64);
        Arrays.stream(keys).forEach(out::int64);
        header(overflow.valuesColumn(), new SqlType.ArrayOf(overflow.storage().sqlType()));
        Arrays.stream(next, 0, rows).forEach(out::int64);
        for (int i = 0; i < total; i++) {
            writeValue(overflow.storage(), pools[i], values[i]);
        }
    }

    private void writeColumn(Slot slot, Column column, ValueBuffer buffer, int rows) {
        out.string(column.name().name());
        out.string(column.type());
        if (column.dictionary()) {
            out.int64(DICTIONARY_VERSION);
        }
        boolean list = slot.isList();
        if (list) {
            for (int row = 0, end = 0; row < rows; row++) {
                while (end < buffer.count && buffer.rows[end] == row) {
                    end++;
                }
                out.int64(end);
            }
        } else if (!column.dictionary() && slot.type() != FieldType.TOKENS) {
            int nulls = out.size();
            out.repeat(1, rows);
            for (int i = 0; i < buffer.count; i++) {
                out.array()[nulls + buffer.rows[i]] = 0;
            }
        }
        int cells = list ? buffer.count : rows;
        if (column.dictionary()) {
            writeCodes(buffer, cells, list);
            return;
        }
        Storage storage = slot.storage();
        for (int cell = 0, next = 0; cell < cells; cell++) {
            if (list || (next < buffer.count && buffer.rows[next] == cell)) {
                writeValue(storage, buffer.strings, buffer.values[next++]);
            } else {
                out.repeat(0, emptyWidth(storage));
            }
        }
    }

    /** Code 0 is the absent value, so each string's code moves up by one. */
    private void writeCodes(ValueBuffer buffer, int cells, boolean list) {
        if (cells == 0) {
            return;
        }
        int distinct = buffer.strings.size();
        int widthLog = distinct < 0xff ? 0 : distinct < 0xffff ? 1 : 2;
        out.int64(OWN_KEYS | widthLog);
        out.int64(distinct + 1L);
        out.string("");
        for (int code = 0; code < distinct; code++) {
            writeValue(Storage.STRING, buffer.strings, code);
        }
        out.int64(cells);
        int start = out.size();
        out.repeat(0, cells << widthLog);
        byte[] codes = out.array();
        for (int i = 0; i < buffer.count; i++) {
            int at = start + ((list ? i : buffer.rows[i]) << widthLog);
            for (long rest = buffer.values[i] + 1; rest != 0; rest >>>= 8) {
                codes[at++] = (byte) rest;
            }
        }
    }

    private void writeValue(Storage storage, StringPool pool, long value) {
        switch (storage) {
            case STRING -> out.string(pool.tail().array(), pool.start((int) value), pool.length((int) value));
            case ADDRESS -> out.raw(pool.tail().array(), pool.start((int) value), 16);
            case INT64, FLOAT64 -> out.int64(value);
            case FLOAT32 -> out.int32(Float.floatToIntBits((float) Double.longBitsToDouble(value)));
            case BYTE -> out.int8((int) value);
        }
    }

    private static int emptyWidth(Storage storage) {
        return switch (storage) {
            case STRING, BYTE -> 1;
            case FLOAT32 -> 4;
            case INT64, FLOAT64 -> 8;
            case ADDRESS -> 16;
        };
    }

    private void header(Sql.Name name, SqlType type) {
        out.string(name.name());
        out.string(SqlRenderer.render(type));
    }
}
