package dev.logbridge.translator.ingest;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Documents as the mutable maps and lists that scripts and processors work on. */
public final class Sources {
    private Sources() {}

    public static Map<String, @Nullable Object> read(byte[] bytes, int offset, int length) {
        try {
            if (Json.MAPPER.readValue(bytes, offset, length, Object.class) instanceof Map<?, ?> map) {
                return asMap(map);
            }
            throw new RequestException(
                    400, "mapper_parsing_exception", "failed to parse, the document is not an object");
        } catch (IOException e) {
            throw new RequestException(400, "mapper_parsing_exception", "failed to parse")
                    .causedBy(
                            e instanceof JsonProcessingException json
                                    ? Json.malformed(json)
                                    : RequestException.parsing(e.toString()));
        }
    }

    public static Map<String, @Nullable Object> read(byte[] bytes) {
        return read(bytes, 0, bytes.length);
    }

    public static Map<String, @Nullable Object> read(String json) {
        return read(json.getBytes(StandardCharsets.UTF_8));
    }

    public static byte[] write(@Nullable Object source) {
        try {
            return Json.MAPPER.writeValueAsBytes(source);
        } catch (JsonProcessingException e) {
            throw RequestException.illegalArgument("the document cannot be written as JSON: " + e.getOriginalMessage());
        }
    }

    @SuppressWarnings("unchecked")
    public static Map<String, @Nullable Object> asMap(Object map) {
        return (Map<String, @Nullable Object>) map;
    }

    @SuppressWarnings("unchecked")
    static List<@Nullable Object> asList(List<?> list) {
        return (List<@Nullable Object>) list;
    }

    static @Nullable Object toJava(JsonValue json) {
        return Json.MAPPER.convertValue(json.node(), Object.class);
    }

    static @Nullable Object copy(@Nullable Object value) {
        return Json.MAPPER.convertValue(Json.MAPPER.valueToTree(value), Object.class);
    }
}
