package dev.logbridge.dsl.highlight;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import java.util.ArrayList;
import java.util.List;

/** The fields to highlight, each with its own options laid over the request's. */
public record Highlight(List<Field> fields) {
    public Highlight {
        fields = List.copyOf(fields);
    }

    /** @param pattern a field name, which may hold {@code *} */
    public record Field(String pattern, HighlightOptions options) {}

    public static Highlight parse(JsonValue value) {
        JsonObject highlight = value.object();
        HighlightOptions shared = HighlightOptions.parseShared(highlight);
        var fields = new ArrayList<Field>();
        for (JsonValue group : highlight.get("fields").map(JsonValue::oneOrMany).orElse(List.of())) {
            group.object().rest().forEach((pattern, options) -> {
                JsonObject own = options.object();
                fields.add(new Field(pattern, shared.overriddenBy(own)));
                own.finish();
            });
        }
        highlight.finish();
        return new Highlight(fields);
    }
}
