package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A legacy, composable or component template. Each kind leaves the parts that it lacks empty.
 *
 * @param rank a legacy template's order or a composable one's priority
 * @param meta the user's own JSON
 */
record IndexTemplate(
        String name,
        List<String> patterns,
        @Nullable Long rank,
        @Nullable Long version,
        IndexDefinition definition,
        List<String> components,
        boolean dataStream,
        @Nullable JsonValue meta) {

    static IndexTemplate legacy(String name, JsonValue json) {
        JsonObject body = json.object();
        List<String> patterns = body.get("index_patterns")
                .or(() -> body.get("template"))
                .map(JsonValue::texts)
                .orElse(List.of());
        if (patterns.isEmpty()) {
            throw RequestException.validation("index patterns are missing");
        }
        long order = body.intValue("order", 0);
        var template = new IndexTemplate(
                name, patterns, order, number(body, "version"), IndexDefinition.parse(body), List.of(), false, null);
        body.finish();
        return template;
    }

    static IndexTemplate composable(String name, JsonValue json) {
        JsonObject body = json.object();
        Optional<JsonObject> stream = body.get("data_stream").map(JsonValue::object);
        stream.ifPresent(options -> List.of("hidden", "allow_custom_routing").forEach(key -> {
            if (options.bool(key, false)) {
                throw RequestException.unsupported("[data_stream." + key + "]");
            }
        }));
        var template = new IndexTemplate(
                name,
                body.require("index_patterns").texts(),
                number(body, "priority"),
                number(body, "version"),
                body.get("template").map(IndexTemplate::definition).orElse(IndexDefinition.EMPTY),
                body.get("composed_of").map(JsonValue::texts).orElse(List.of()),
                stream.isPresent(),
                body.get("_meta").orElse(null));
        if (!body.bool("allow_auto_create", true)) {
            throw RequestException.unsupported("[allow_auto_create: false]");
        }
        body.finish();
        if (template.precedence() < 0) {
            throw RequestException.validation("index template priority must be >= 0");
        }
        return template;
    }

    static IndexTemplate component(String name, JsonValue json) {
        JsonObject body = json.object();
        var template = new IndexTemplate(
                name,
                List.of(),
                null,
                number(body, "version"),
                definition(body.require("template")),
                List.of(),
                false,
                body.get("_meta").orElse(null));
        body.finish();
        return template;
    }

    long precedence() {
        return rank == null ? 0 : rank;
    }

    /** A template for every index leaves hidden ones alone. */
    boolean appliesTo(String index, boolean hidden) {
        return patterns.stream()
                .anyMatch(pattern -> Wildcards.matches(pattern, index) && !(hidden && pattern.equals("*")));
    }

    boolean overlaps(IndexTemplate other) {
        return patterns.stream().anyMatch(mine -> other.patterns.stream().anyMatch(theirs -> overlap(mine, theirs)));
    }

    ObjectNode toLegacyJson(boolean flatSettings) {
        ObjectNode json = TreeReply.object().put("order", precedence());
        if (version != null) {
            json.put("version", version);
        }
        patterns.forEach(json.putArray("index_patterns")::add);
        List.of("settings", "mappings", "aliases").forEach(json::putObject);
        return json.setAll(definition.toJson(flatSettings));
    }

    ObjectNode toJson(boolean flatSettings) {
        ObjectNode json = TreeReply.object();
        boolean isComponent = patterns.isEmpty();
        if (!isComponent) {
            patterns.forEach(json.putArray("index_patterns")::add);
            components.forEach(json.putArray("composed_of")::add);
        }
        if (isComponent || definition != IndexDefinition.EMPTY) {
            json.set("template", definition.toJson(flatSettings));
        }
        Optional.ofNullable(rank).ifPresent(priority -> json.put("priority", priority));
        Optional.ofNullable(version).ifPresent(number -> json.put("version", number));
        Optional.ofNullable(meta).ifPresent(value -> json.set("_meta", value.node()));
        if (dataStream) {
            json.putObject("data_stream");
        }
        return json;
    }

    /** Two patterns that both have a star share a name exactly when their fixed ends agree. */
    private static boolean overlap(String first, String second) {
        if (!first.contains("*") || !second.contains("*")) {
            return Wildcards.matches(first, second) || Wildcards.matches(second, first);
        }
        String[] a = first.split("\\*", -1);
        String[] b = second.split("\\*", -1);
        String endA = a[a.length - 1];
        String endB = b[b.length - 1];
        return (a[0].startsWith(b[0]) || b[0].startsWith(a[0])) && (endA.endsWith(endB) || endB.endsWith(endA));
    }

    private static IndexDefinition definition(JsonValue json) {
        JsonObject body = json.object();
        IndexDefinition definition = IndexDefinition.parse(body);
        body.finish();
        return definition;
    }

    private static @Nullable Long number(JsonObject body, String key) {
        return body.get(key).map(JsonValue::longValue).orElse(null);
    }
}
