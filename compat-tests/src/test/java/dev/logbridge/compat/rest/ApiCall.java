package dev.logbridge.compat.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.gateway.compare.Question;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns the arguments of a {@code do} section into a request, by the API's description. */
final class ApiCall {
    private static final Set<String> COMMON = Set.of("pretty", "human", "error_trace", "source", "filter_path");

    private ApiCall() {}

    /** Empty if the arguments do not fit the API, which a client would notice before sending anything. */
    static Optional<Question> of(JsonNode api, JsonNode arguments) {
        var values = new LinkedHashMap<String, String>();
        arguments.forEachEntry((name, value) -> values.put(
                name,
                value.isArray()
                        ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(","))
                        : value.asText()));
        values.keySet().removeAll(Set.of("body", "ignore"));
        Optional<JsonNode> fitting = api.at("/url/paths")
                .valueStream()
                .filter(path -> path.path("parts").propertyStream().allMatch(part -> values.containsKey(part.getKey())))
                .max(Comparator.comparingInt(path -> path.path("parts").size()));
        if (fitting.isEmpty() || (api.at("/body/required").asBoolean() && !arguments.has("body"))) {
            return Optional.empty();
        }
        String path = fitting.get().path("path").asText();
        for (Map.Entry<String, JsonNode> part : fitting.get().path("parts").properties()) {
            path = path.replace("{" + part.getKey() + "}", encode(values.remove(part.getKey())));
        }
        if (!values.keySet().stream()
                .allMatch(name -> COMMON.contains(name) || api.path("params").has(name))) {
            return Optional.empty();
        }
        values.putIfAbsent("error_trace", "true");
        String query = values.entrySet().stream()
                .map(parameter -> parameter.getKey() + "=" + encode(parameter.getValue()))
                .collect(Collectors.joining("&"));
        String body = body(api, arguments.path("body"));
        List<String> methods = fitting.get()
                .path("methods")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        String method = !body.isEmpty() && methods.contains("POST") ? "POST" : methods.getFirst();
        return Optional.of(new Question(method, path + "?" + query, body));
    }

    private static String body(JsonNode api, JsonNode body) {
        if (!api.at("/body/serialize").asText().equals("bulk")) {
            return body.isNull() ? "" : Fixtures.text(body);
        }
        return (body.isArray() ? body.valueStream() : Stream.of(body))
                .map(line -> Fixtures.text(line).strip() + "\n")
                .collect(Collectors.joining());
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
