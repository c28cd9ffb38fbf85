package dev.logbridge.gateway.compare;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One search of a request, which can be put to the reference again in a changed form. */
record Search(String path, Map<String, String> parameters, ObjectNode body, Reference reference) {
    private static final List<String> PAGING_PARAMETERS = List.of("scroll", "from", "size", "filter_path");
    private static final List<String> INDEX_OPTIONS =
            List.of("ignore_unavailable", "allow_no_indices", "expand_wildcards");

    static Search of(Question question, Reference reference) {
        ObjectNode body = object(question.body());
        Map<String, String> parameters = question.parameters();
        String sort = parameters.remove("sort");
        if (sort != null) {
            ArrayNode keys = sortOf(body);
            for (String key : sort.split(",", -1)) {
                String[] fieldAndOrder = key.split(":", 2);
                keys.add(
                        fieldAndOrder.length == 1
                                ? body.textNode(key)
                                : body.objectNode().put(fieldAndOrder[0], fieldAndOrder[1]));
            }
            body.set("sort", keys);
        }
        String from = parameters.get("from");
        if (from != null) {
            body.put("from", from);
        }
        return new Search(question.path(), parameters, body, reference);
    }

    static List<Search> ofMultiSearch(Question question, Reference reference) {
        List<String> lines = question.body().stripLeading().lines().toList();
        var searches = new ArrayList<Search>();
        for (int i = 0; i + 1 < lines.size(); i += 2) {
            ObjectNode header = object(lines.get(i));
            Map<String, String> parameters = question.parameters();
            parameters.keySet().retainAll(Set.of("typed_keys", "rest_total_hits_as_int"));
            INDEX_OPTIONS.stream().filter(header::has).forEach(name -> parameters.put(name, joined(header.get(name))));
            String path = header.has("index")
                    ? "/" + URLEncoder.encode(joined(header.get("index")), StandardCharsets.UTF_8) + "/_search"
                    : question.path().replace("_msearch", "_search");
            searches.add(new Search(path, parameters, object(lines.get(i + 1)), reference));
        }
        return searches;
    }

    /** The sort keys of a search or of top hits, as a fresh array. */
    static ArrayNode sortOf(JsonNode options) {
        JsonNode sort = options.path("sort");
        ArrayNode keys = Json.MAPPER.createArrayNode();
        if (sort.isObject()) {
            sort.properties().forEach(key -> keys.addObject().set(key.getKey(), key.getValue()));
        } else if (sort.isArray()) {
            sort.forEach(keys::add);
        } else if (sort.isTextual()) {
            keys.add(sort);
        }
        return keys;
    }

    /** The reply to a changed copy of the body, or a missing node if the reference gives none. */
    JsonNode askAgain(Consumer<ObjectNode> change) {
        ObjectNode changed = body.deepCopy();
        change.accept(changed);
        var target = new QueryStringEncoder(path);
        parameters.forEach((name, value) -> {
            if (!PAGING_PARAMETERS.contains(name)) {
                target.addParam(name, value);
            }
        });
        return reference
                .ask(Question.post(target.toString(), changed.toString()))
                .filter(Answer::succeeded)
                .map(Answer::body)
                .orElse(MissingNode.getInstance());
    }

    private static String joined(JsonNode value) {
        return value.isArray()
                ? value.valueStream().map(JsonNode::asText).collect(Collectors.joining(","))
                : value.asText();
    }

    /** A body that does not parse has an error for its answer, and errors are compared without the request. */
    private static ObjectNode object(String text) {
        try {
            return Json.MAPPER.readTree(text) instanceof ObjectNode object ? object : Json.MAPPER.createObjectNode();
        } catch (JsonProcessingException e) {
            return Json.MAPPER.createObjectNode();
        }
    }
}
