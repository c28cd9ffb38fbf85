package dev.logbridge.dsl.search;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import org.jspecify.annotations.Nullable;

/** An entry of {@code fields} or {@code docvalue_fields}. */
public record FieldRequest(String pattern, @Nullable String format, boolean includeUnmapped) {
    /** What 6.x clients send to ask for the format that later versions use anyway. */
    private static final String MAPPED_FORMAT = "use_field_mapping";

    static FieldRequest parse(JsonValue value) {
        if (value.node().isTextual()) {
            return new FieldRequest(value.text(), null, false);
        }
        return ErrorTypes.asContentError(() -> {
            JsonObject object = value.object();
            String format = object.text("format", MAPPED_FORMAT);
            var request = new FieldRequest(
                    object.require("field").text(),
                    format.equals(MAPPED_FORMAT) ? null : format,
                    object.bool("include_unmapped", false));
            object.finish();
            return request;
        });
    }
}
