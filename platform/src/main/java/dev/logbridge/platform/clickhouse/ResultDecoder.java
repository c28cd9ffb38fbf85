package dev.logbridge.platform.clickhouse;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.tenant.Headroom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Reads a result in the format {@code RowBinaryWithNamesAndTypes}. */
final class ResultDecoder {
    private static final long BYTES_PER_CELL = 40;

    private ResultDecoder() {}

    static List<List<Value>> decode(ByteReader in) {
        int width = (int) in.varint();
        for (int i = 0; i < width; i++) {
            in.string();
        }
        var columns = new ArrayList<Supplier<Value>>();
        for (int i = 0; i < width; i++) {
            columns.add(reader(in.string(), in));
        }
        var rows = new ArrayList<List<Value>>();
        var memory = new Headroom.Tally();
        while (in.hasMore()) {
            memory.add(BYTES_PER_CELL * (width + 1));
            var row = new Value[width];
            for (int i = 0; i < width; i++) {
                row[i] = columns.get(i).get();
            }
            rows.add(Arrays.asList(row));
        }
        return rows;
    }

    private static Supplier<Value> reader(String type, ByteReader in) {
        int open = type.indexOf('(');
        if (open >= 0) {
            Supplier<Value> inner = reader(type.substring(open + 1, type.length() - 1), in);
            return switch (type.substring(0, open)) {
                case "LowCardinality" -> inner;
                case "Nullable" -> () -> in.int8() == 0 ? inner.get() : Value.NONE;
                case "Array" ->
                    () -> new Value.Many(
                            Stream.generate(inner).limit(in.varint()).toList());
                default -> throw unreadable(type);
            };
        }
        return switch (type) {
            case "String" -> () -> new Value.Text(in.string());
            case "Int64", "UInt64" -> () -> new Value.Whole(in.int64());
            case "Int32" -> () -> new Value.Whole(in.int32());
            case "UInt32" -> () -> new Value.Whole(Integer.toUnsignedLong(in.int32()));
            case "Int16" -> () -> new Value.Whole(in.int16());
            case "UInt16" -> () -> new Value.Whole(in.int16() & 0xffff);
            case "Int8" -> () -> new Value.Whole(in.int8());
            case "UInt8", "Bool" -> () -> new Value.Whole(in.int8() & 0xff);
            case "Float64" -> () -> new Value.Real(Double.longBitsToDouble(in.int64()));
            case "Float32" -> () -> new Value.Real(Float.intBitsToFloat(in.int32()));
            case "IPv6" -> () -> Value.Address.of(in.bytes(16));
            case "Nothing" -> () -> Value.NONE;
            default -> throw unreadable(type);
        };
    }

    private static PlatformException unreadable(String type) {
        return new PlatformException(PlatformException.Kind.INTERNAL, "a result has the unexpected type " + type);
    }
}
