package dev.logbridge.translator.direct;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.mapping.ValueFormat;
import java.io.IOException;

/** Values, with the name and the format that they have in the reply. */
record Column(String name, Expression values, ValueFormat format, boolean isTime) {
    boolean isNumeric() {
        return values.type() == ValueType.LONG || values.type() == ValueType.DOUBLE;
    }

    void write(JsonGenerator json, Value value) throws IOException {
        switch (value) {
            case Value.None _ -> json.writeNull();
            case Value.Real(double number) when !isTime -> json.writeNumber(number);
            case Value.Whole(long number) when !isTime -> json.writeNumber(number);
            default -> format.write(json, value);
        }
    }
}
