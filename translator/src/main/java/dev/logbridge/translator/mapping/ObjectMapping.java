package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** An object or nested object. */
public record ObjectMapping(String path, ObjectNode definition, Placement placement) implements Property {
    public boolean nested() {
        return definition.path("type").asText().equals("nested");
    }

    public boolean enabled() {
        return definition.path("enabled").asBoolean(true);
    }

    /** Empty if it follows its parent. */
    public Optional<Dynamic> dynamic() {
        return Dynamic.of(definition);
    }

    public boolean includeInParent() {
        return definition.path("include_in_parent").asBoolean(false);
    }

    public boolean includeInRoot() {
        return definition.path("include_in_root").asBoolean(false);
    }
}
