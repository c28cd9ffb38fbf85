package dev.logbridge.gateway.kafka;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of an index, in which {@code {{field}}} stands for a value of the log. */
public final class IndexTemplate {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\s*([^{}\\s][^{}]*?)\\s*}}");

    /** These would let a log write date math of its own. */
    private static final Pattern SYNTAX = Pattern.compile("[<>{}\\\\]");

    private static final int MAX_VALUE_LENGTH = 255;

    private final List<String> literals;
    private final List<String> fields;
    private final @Nullable String fallback;

    /** @param fallback the index of logs that lack one of the fields, or null to refuse them */
    public IndexTemplate(String text, @Nullable String fallback) {
        literals = List.of(PLACEHOLDER.split(text, -1));
        fields =
                PLACEHOLDER.matcher(text).results().map(found -> found.group(1)).toList();
        this.fallback = fallback;
        if (text.isBlank() || literals.stream().anyMatch(literal -> literal.contains("{{"))) {
            throw new IllegalArgumentException("expected a name such as logs or logs-{{service}}");
        }
    }

    String nameFor(byte[] log) throws UnreadableRecord {
        if (fields.isEmpty()) {
            return literals.getFirst();
        }
        var name = new StringBuilder(literals.getFirst());
        for (int i = 0; i < fields.size(); i++) {
            String field = fields.get(i);
            String value = valueOf(field, log);
            if (value == null || value.isEmpty()) {
                if (fallback == null) {
                    throw new UnreadableRecord("the log has no single value of [" + field + "], which names its index");
                }
                return fallback;
            }
            if (value.length() > MAX_VALUE_LENGTH
                    || SYNTAX.matcher(value).find()
                    || (name.isEmpty() || "<".contentEquals(name)) && value.startsWith(".")) {
                throw new UnreadableRecord("the value of [" + field + "] cannot be part of the name of an index");
            }
            name.append(value).append(literals.get(i + 1));
        }
        return name.toString();
    }

    private static @Nullable String valueOf(String field, byte[] log) throws UnreadableRecord {
        try (JsonParser json = Json.MAPPER.createParser(log)) {
            // The indexer makes this check, at less cost.
            json.disable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new UnreadableRecord("a log must be a JSON object");
            }
            return find(field, json);
        } catch (JsonProcessingException e) {
            throw new UnreadableRecord(
                    "the record is not JSON: " + Json.malformed(e).reason());
        } catch (IOException e) {
            throw new UnreadableRecord("the record is not JSON: " + e.getMessage());
        }
    }

    /** Reads no further than the value. As in a mapping, {@code a.b} may be one key or two. */
    private static @Nullable String find(String path, JsonParser json) throws IOException {
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (key.equals(path) && token.isScalarValue()) {
                return token == JsonToken.VALUE_NULL ? null : json.getText();
            }
            if (token == JsonToken.START_OBJECT && path.startsWith(key + ".")) {
                String value = find(path.substring(key.length() + 1), json);
                if (value != null || !json.hasToken(JsonToken.END_OBJECT)) {
                    return value;
                }
            } else {
                json.skipChildren();
            }
        }
        return null;
    }
}
