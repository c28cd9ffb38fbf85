package dev.logbridge.gateway.upstream;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.platform.write.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Takes JSON apart and joins it without rewriting its values, so that sources and numbers stay as they were. */
public final class JsonSlices {
    private JsonSlices() {}

    /** The elements of the array under a top-level key. */
    public static List<byte[]> elements(byte[] json, String key) {
        var elements = new ArrayList<byte[]>();
        try (JsonParser in = Message.parser(json, 0, json.length)) {
            in.nextToken();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                if (in.nextToken() == JsonToken.START_ARRAY && name.equals(key)) {
                    while (in.nextToken() == JsonToken.START_OBJECT) {
                        Source element = skip(in, json);
                        elements.add(Arrays.copyOfRange(json, element.offset(), element.offset() + element.length()));
                    }
                } else {
                    in.skipChildren();
                }
            }
        } catch (IOException e) {
            throw Message.malformed(e);
        }
        return elements;
    }

    /** Passes over the object that the parser has just entered, and gives its bytes. */
    public static Source skip(JsonParser in, byte[] json) throws IOException {
        int start = (int) in.currentTokenLocation().getByteOffset();
        in.skipChildren();
        return new Source(json, start, (int) in.currentTokenLocation().getByteOffset() + 1 - start);
    }

    /** An object with the members of {@code head}, and then an array. */
    public static byte[] join(ObjectNode head, String key, List<byte[]> elements) {
        String members = head.toString();
        var out = new ByteArrayOutputStream();
        String opening = members.substring(0, members.length() - 1) + (head.isEmpty() ? "" : ",") + "\"" + key + "\":[";
        out.writeBytes(opening.getBytes(StandardCharsets.UTF_8));
        for (int i = 0; i < elements.size(); i++) {
            if (i > 0) {
                out.write(',');
            }
            out.writeBytes(elements.get(i));
        }
        out.write(']');
        out.write('}');
        return out.toByteArray();
    }

    /** Some top-level values that are not containers, without building the rest. */
    public static ObjectNode scalars(byte[] json) {
        ObjectNode scalars = Json.MAPPER.createObjectNode();
        try (JsonParser in = Message.parser(json, 0, json.length)) {
            in.nextToken();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                if (in.nextToken().isScalarValue()) {
                    scalars.set(name, in.readValueAsTree());
                } else {
                    in.skipChildren();
                }
            }
        } catch (IOException e) {
            throw Message.malformed(e);
        }
        return scalars;
    }
}
