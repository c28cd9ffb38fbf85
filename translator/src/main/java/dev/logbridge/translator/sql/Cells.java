package dev.logbridge.translator.sql;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.mapping.ValueFormat;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** How values appear in a reply. */
record Cells(ZoneId zone) {
    static final DateTimeFormatter NANOS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSSSSSXXXXX", Locale.ROOT);
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXXXX", Locale.ROOT);

    String print(Value value, DataType type) {
        return switch (value) {
            case Value.Whole(long time)
            when type.isTime() -> {
                Instant instant =
                        type == DataType.DATETIME ? Instant.ofEpochMilli(time) : Instant.ofEpochSecond(0, time);
                yield (instant.getNano() % 1_000_000 == 0 ? MILLIS : NANOS).format(instant.atZone(zone));
            }
            case Value.Real(double number) when type.isSinglePrecision() -> Float.toString((float) number);
            default -> ValueFormat.RAW.print(value);
        };
    }

    void write(JsonGenerator json, Value value, DataType type) throws IOException {
        switch (value) {
            case Value.Whole _ when type.isTime() -> json.writeString(print(value, type));
            case Value.Real(double number) when type.isSinglePrecision() -> json.writeNumber((float) number);
            default -> ValueFormat.RAW.write(json, value);
        }
    }
}
