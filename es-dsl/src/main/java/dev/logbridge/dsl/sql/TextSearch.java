package dev.logbridge.dsl.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import java.util.stream.Stream;

/** The queries that {@code MATCH} and {@code QUERY} stand for. Options are written {@code key=value;key=value}. */
public final class TextSearch {
    private TextSearch() {}

    public static Query match(String field, String text, String options) {
        ObjectNode query = Json.MAPPER.createObjectNode();
        query.putObject("match").set(field, options(text, options));
        return parse(query);
    }

    /** @param fields separated by commas */
    public static Query multiMatch(String fields, String text, String options) {
        ObjectNode body = options(text, options);
        Stream.of(fields.split(",")).map(String::strip).forEach(body.putArray("fields")::add);
        return parse(Json.MAPPER.createObjectNode().set("multi_match", body));
    }

    public static Query queryString(String text, String options) {
        return parse(Json.MAPPER.createObjectNode().set("query_string", options(text, options)));
    }

    private static ObjectNode options(String text, String options) {
        ObjectNode body = Json.MAPPER.createObjectNode().put("query", text);
        for (String option : options.split(";")) {
            String[] pair = option.split("=", 2);
            if (pair.length == 2 && !body.has(pair[0].strip())) {
                body.put(pair[0].strip(), pair[1].strip());
            } else if (!option.isBlank()) {
                throw RequestException.parsing(
                        "expected an option of the form key=value, given once: [" + option + "]");
            }
        }
        return body;
    }

    private static Query parse(JsonNode query) {
        return QueryParser.parse(new JsonValue(query, ""));
    }
}
