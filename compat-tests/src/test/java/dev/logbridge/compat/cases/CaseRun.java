package dev.logbridge.compat.cases;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.compat.support.Mismatch;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.compat.support.Verdict;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Difference;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.compare.Reference;
import dev.logbridge.gateway.compare.ReplyComparison;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs one case, step by step. The format is in {@code docs/testing.md}. */
final class CaseRun {
    private static final Set<String> STEP_KEYS = Set.of(
            "method",
            "path",
            "headers",
            "body",
            "reference",
            "refused",
            "expect",
            "status",
            "save",
            "ignore",
            "description");

    /** In an expectation, 3 and 3.0 are the same number. */
    private static final Comparator<JsonNode> SAME_VALUE = (left, right) -> left.equals(right)
                    || (left.isNumber()
                            && right.isNumber()
                            && left.decimalValue().compareTo(right.decimalValue()) == 0)
            ? 0
            : 1;

    private final String title;
    private final boolean hasReference;
    private final Map<String, JsonNode> ourValues = new HashMap<>();
    private final Map<String, JsonNode> referenceValues = new HashMap<>();
    private @Nullable Question openedScroll;

    CaseRun(String title, boolean hasReference, Map<String, String> names) {
        this.title = title;
        this.hasReference = hasReference;
        names.forEach((name, value) -> ourValues.put(name, TextNode.valueOf(value)));
        referenceValues.putAll(ourValues);
    }

    void run(JsonNode definition) {
        if (!definition.has("steps")) {
            step(title, definition);
            return;
        }
        CaseFile.requireKnownKeys(definition, Set.of("steps", "description"));
        int number = 0;
        for (JsonNode step : definition.get("steps")) {
            step(title + ", step " + ++number, step);
        }
    }

    private void step(String place, JsonNode written) {
        CaseFile.requireKnownKeys(written, STEP_KEYS);
        JsonNode step = fill(written, ourValues);
        Question question = question(step, ourValues);
        Answer actual = Servers.logbridge().send(question, headers(step));
        save(step, actual, ourValues);
        String context = place + "\n  " + question.method() + " " + question.target() + " " + shorten(question.body());
        if (step.has("refused")) {
            checkRefusal(context, step.get("refused").asText(), actual);
        } else if (step.has("expect") || step.has("status") || !hasReference) {
            checkExpectations(context, step, actual);
        } else {
            compare(context, written, actual);
        }
    }

    private void compare(String context, JsonNode written, Answer actual) {
        ObjectNode equivalent = written.deepCopy();
        if (written.get("reference") instanceof ObjectNode overrides) {
            equivalent.setAll(overrides);
        }
        JsonNode step = fill(equivalent, referenceValues);
        Question question = question(step, referenceValues);
        Backend elasticsearch = Servers.elasticsearch();
        Answer expected = elasticsearch.send(question, headers(step));
        save(step, expected, referenceValues);
        if (question.parameters().containsKey("scroll") && !question.path().contains("/_search/scroll")) {
            openedScroll = question;
        }
        List<Difference> differences = openedScroll != null && question.path().contains("/_search/scroll")
                ? ReplyComparison.compare(openedScroll, expected, actual, Reference.UNAVAILABLE)
                : ReplyComparison.compare(question, expected, actual, elasticsearch);
        List<Difference> relevant = differences.stream()
                .filter(difference ->
                        step.path("ignore").valueStream().noneMatch(ignored -> covers(ignored, difference)))
                .toList();
        new Verdict(expected, actual, relevant).requireMatch(context);
    }

    private static boolean covers(JsonNode ignored, Difference difference) {
        String pattern = Pattern.quote(ignored.asText()).replace("*", "\\E[^/]*\\Q");
        return difference.path().matches(pattern + "(/.*)?");
    }

    private static void checkRefusal(String context, String feature, Answer actual) {
        boolean named = actual.body().findValuesAsText("reason").stream().anyMatch(reason -> reason.contains(feature));
        boolean refused = actual.status() / 100 == 4
                || (actual.succeeded() && actual.refusal().isPresent());
        if (!named || !refused) {
            throw new Mismatch("%s\n  expected a refusal that names [%s], got %d %s"
                    .formatted(
                            context,
                            feature,
                            actual.status(),
                            shorten(actual.body().toString())));
        }
    }

    private static void checkExpectations(String context, JsonNode step, Answer actual) {
        var differences = new ArrayList<Difference>();
        if (step.has("status") ? step.get("status").asInt() != actual.status() : !actual.succeeded()) {
            differences.add(
                    new Difference("status", step.path("status").asText("2xx"), actual.status() + " " + actual.body()));
        } else {
            step.path("expect").forEachEntry((pointer, expected) -> {
                JsonNode value = actual.body().at(pointer);
                if (!(expected.isNull() && value.isMissingNode()) && !expected.equals(SAME_VALUE, value)) {
                    differences.add(new Difference(
                            pointer, expected.toString(), value.isMissingNode() ? "nothing" : value.toString()));
                }
            });
        }
        if (!differences.isEmpty()) {
            throw new Mismatch(
                    context + differences.stream().map(each -> "\n  " + each).collect(Collectors.joining()));
        }
    }

    private static Question question(JsonNode step, Map<String, JsonNode> values) {
        JsonNode body = step.path("body");
        String text = body.isArray()
                ? body.valueStream().map(line -> Fixtures.text(line) + "\n").collect(Collectors.joining())
                : Fixtures.text(body);
        String path = step.path("path").asText("/" + values.get("index").asText() + "/_search");
        return new Question(step.path("method").asText("POST"), path, text);
    }

    private static Map<String, String> headers(JsonNode step) {
        var headers = new HashMap<String, String>();
        step.path("headers").forEachEntry((name, value) -> headers.put(name, value.asText()));
        return headers;
    }

    private static void save(JsonNode step, Answer answer, Map<String, JsonNode> values) {
        step.path("save")
                .forEachEntry((name, pointer) -> values.put(name, answer.body().at(pointer.asText())));
    }

    static JsonNode replace(JsonNode node, String name, String value) {
        return fill(node, Map.of(name, TextNode.valueOf(value)));
    }

    /** Replaces {@code {name}} in keys and strings. A string that is nothing else becomes the value, of any type. */
    private static JsonNode fill(JsonNode node, Map<String, JsonNode> values) {
        if (node.isObject()) {
            ObjectNode filled = Json.MAPPER.createObjectNode();
            node.forEachEntry((key, value) -> filled.set(fill(key, values), fill(value, values)));
            return filled;
        }
        if (node.isArray()) {
            ArrayNode filled = Json.MAPPER.createArrayNode();
            node.forEach(element -> filled.add(fill(element, values)));
            return filled;
        }
        if (!node.isTextual()) {
            return node;
        }
        return values.entrySet().stream()
                .filter(entry -> node.asText().equals("{" + entry.getKey() + "}"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> TextNode.valueOf(fill(node.asText(), values)));
    }

    private static String fill(String text, Map<String, JsonNode> values) {
        String filled = text;
        for (Map.Entry<String, JsonNode> entry : values.entrySet()) {
            filled = filled.replace("{" + entry.getKey() + "}", Fixtures.text(entry.getValue()));
        }
        return filled;
    }

    private static String shorten(String text) {
        String line = text.replace('\n', ' ');
        return line.length() <= 400 ? line : line.substring(0, 400) + "…";
    }
}
