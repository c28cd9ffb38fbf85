package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** Another name for a field. */
public record FieldAlias(String path, ObjectNode definition, Placement placement) implements Property {
    public String target() {
        return definition.path("path").asText();
    }
}
