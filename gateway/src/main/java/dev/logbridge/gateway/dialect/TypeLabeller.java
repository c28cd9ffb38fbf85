package dev.logbridge.gateway.dialect;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import java.io.IOException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Writes an index's own type name as the {@code _type} that follows its {@code _index}. */
final class TypeLabeller extends JsonGeneratorDelegate {
    private final UnaryOperator<String> typeOfIndex;
    private @Nullable String pendingType;

    TypeLabeller(JsonGenerator json, UnaryOperator<String> typeOfIndex) {
        super(json);
        this.typeOfIndex = typeOfIndex;
    }

    @Override
    public void writeString(@Nullable String text) throws IOException {
        super.writeString(text == null ? null : label(text));
    }

    @Override
    public void writeString(SerializableString text) throws IOException {
        super.writeString(label(text.getValue()));
    }

    private String label(String text) {
        String field = getOutputContext().getCurrentName();
        String type = pendingType;
        pendingType = "_index".equals(field) ? typeOfIndex.apply(text) : null;
        return type != null && "_type".equals(field) && text.equals(TypedPath.DEFAULT_TYPE) ? type : text;
    }
}
