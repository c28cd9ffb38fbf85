package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Optional;

/** What happens to a field that the mapping does not have. */
public enum Dynamic {
    TRUE,
    FALSE,
    STRICT;

    static Optional<Dynamic> of(JsonNode definition) {
        JsonNode value = definition.get("dynamic");
        return value == null
                ? Optional.empty()
                : Optional.of(valueOf(value.asText().toUpperCase(Locale.ROOT)));
    }
}
