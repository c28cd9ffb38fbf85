package dev.logbridge.translator.index;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.ValueFormat;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** A field's values over all the indices of a search. The expression's type, not the field's kind, is what is read. */
public record FieldValues(FieldMapping field, Expression expression) {
    public ValueFormat format(@Nullable String pattern, ZoneId zone) {
        boolean asStrings =
                expression.type() == ValueType.STRING && field.kind().storedAs().valueType() != ValueType.STRING;
        return asStrings ? ValueFormat.RAW : ValueFormat.of(field, pattern, zone);
    }
}
