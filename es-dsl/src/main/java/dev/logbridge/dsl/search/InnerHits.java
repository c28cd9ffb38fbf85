package dev.logbridge.dsl.search;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A page of further hits under each hit: the rest of its collapsed group, or its matching nested elements. */
public record InnerHits(
        @Nullable String name,
        int from,
        int size,
        List<Sort> sort,
        HitOptions options,
        @Nullable String collapseField) {
    private static final int DEFAULT_SIZE = 3;

    public InnerHits {
        sort = List.copyOf(sort);
    }

    public static InnerHits parse(JsonValue value) {
        return ErrorTypes.asContentError(() -> {
            JsonObject object = value.object();
            object.ignore("ignore_unmapped");
            var innerHits = new InnerHits(
                    object.get("name").map(JsonValue::text).orElse(null),
                    object.intValue("from", 0),
                    object.intValue("size", DEFAULT_SIZE),
                    object.get("sort").map(SortParser::parse).orElse(List.of()),
                    HitOptions.parse(object),
                    object.get("collapse").map(InnerHits::collapseField).orElse(null));
            object.finish();
            if (innerHits.from < 0 || innerHits.size < 0) {
                throw value.invalid("[from] and [size] must not be negative");
            }
            return innerHits;
        });
    }

    private static String collapseField(JsonValue value) {
        JsonObject object = value.object();
        String field = object.require("field").text();
        object.finish();
        return field;
    }
}
