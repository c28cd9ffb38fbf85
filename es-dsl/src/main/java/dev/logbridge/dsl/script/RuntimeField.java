package dev.logbridge.dsl.script;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code runtime_mappings}.
 *
 * @param script absent when the field reads the log's own value of the same name
 */
public record RuntimeField(
        String name,
        Type type,
        @Nullable Script script,
        @Nullable String format) {
    public enum Type {
        KEYWORD,
        LONG,
        DOUBLE,
        BOOLEAN,
        DATE,
        IP
    }

    public static List<RuntimeField> parseAll(JsonValue mappings) {
        var fields = new ArrayList<RuntimeField>();
        mappings.object().rest().forEach((name, definition) -> {
            if (!definition.isNull()) {
                fields.add(parse(name, definition.object()));
            }
        });
        return List.copyOf(fields);
    }

    private static RuntimeField parse(String name, JsonObject definition) {
        JsonValue type = definition.require("type");
        if (Set.of("geo_point", "geo_shape", "composite", "lookup").contains(type.text())) {
            throw RequestException.unsupported("runtime fields of type [" + type.text() + "]");
        }
        definition.refuse("locale", "fields");
        definition.ignore("meta");
        if (!definition.text("on_script_error", "fail").equals("fail")) {
            definition.refuse("on_script_error");
        }
        var field = new RuntimeField(
                name,
                type.oneOf(Type.class),
                definition.get("script").map(Script::parse).orElse(null),
                definition.get("format").map(JsonValue::text).orElse(null));
        definition.finish();
        return field;
    }
}
