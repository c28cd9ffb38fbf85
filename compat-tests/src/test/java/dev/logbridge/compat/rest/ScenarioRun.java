package dev.logbridge.compat.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.compat.support.Mismatch;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs one YAML test on a server that it may wipe. Deprecation warnings in headers are not checked. */
final class ScenarioRun {
    private static final Set<String> DO_OPTIONS =
            Set.of("catch", "warnings", "allowed_warnings", "headers", "node_selector");
    private static final Map<String, Integer> CAUGHT_STATUSES = Map.of(
            "bad_request",
            400,
            "unauthorized",
            401,
            "forbidden",
            403,
            "missing",
            404,
            "request_timeout",
            408,
            "conflict",
            409,
            "unavailable",
            503);
    private static final Pattern STASHED = Pattern.compile("\\$\\{([^}]+)}");
    private static final Comparator<JsonNode> SAME_VALUE = (left, right) ->
            left.equals(right) || (left.isNumber() && right.isNumber() && sameNumber(left, right)) ? 0 : 1;

    private final RestSpec spec;
    private final Backend backend;
    private final Map<String, JsonNode> stash = new HashMap<>();
    private final Set<String> usedApis = new HashSet<>();
    private JsonNode body = MissingNode.getInstance();
    private String lastApi = "";

    ScenarioRun(RestSpec spec, Backend backend) {
        this.spec = spec;
        this.backend = backend;
    }

    /** Why the test failed, on one line, or nothing if it passed. */
    Optional<String> run(RestSpec.Scenario scenario) {
        try {
            try {
                scenario.setup().forEach(this::step);
                scenario.steps().forEach(this::step);
            } catch (Mismatch | UncheckedIOException failure) {
                return Optional.of(reason(failure));
            }
            scenario.teardown().forEach(this::step);
            return Optional.empty();
        } catch (Mismatch failure) {
            return Optional.of("teardown: " + reason(failure));
        } finally {
            wipe();
        }
    }

    private String reason(Throwable failure) {
        String text = (lastApi + ": " + failure.getMessage()).replaceAll("\\s+", " ");
        return text.length() <= 260 ? text : text.substring(0, 260) + "…";
    }

    private void wipe() {
        backend.send("DELETE", "/*?expand_wildcards=all");
        if (usedApis.stream().anyMatch(api -> api.contains("template"))) {
            List.of("_template", "_index_template", "_component_template")
                    .forEach(kind -> backend.send("DELETE", "/" + kind + "/*"));
        }
        if (usedApis.contains("ingest.put_pipeline")) {
            backend.send("DELETE", "/_ingest/pipeline/*");
        }
        if (usedApis.contains("cluster.put_settings")) {
            backend.send("PUT", "/_cluster/settings", "{\"transient\":{\"*\":null},\"persistent\":{\"*\":null}}");
        }
    }

    private void step(JsonNode step) {
        step.forEachEntry((kind, argument) -> {
            switch (kind) {
                case "skip" -> {}
                case "do" -> call(resolve(argument));
                case "set" -> argument.forEachEntry((path, name) -> stash.put(name.asText(), find(path)));
                case "is_true", "is_false" -> {
                    JsonNode value = find(argument.asText());
                    require(isTrue(value) == kind.equals("is_true"), argument.asText(), kind, value);
                }
                default ->
                    argument.forEachEntry((path, given) -> {
                        JsonNode expected = resolve(given);
                        JsonNode actual = find(path);
                        require(holds(kind, expected, actual), path, kind + " " + expected, actual);
                    });
            }
        });
    }

    private void call(JsonNode section) {
        lastApi = section.propertyStream()
                .map(Map.Entry::getKey)
                .filter(key -> !DO_OPTIONS.contains(key))
                .findFirst()
                .orElseThrow();
        usedApis.add(lastApi);
        JsonNode arguments = section.get(lastApi);
        String caught = section.path("catch").asText();
        Optional<Question> question = ApiCall.of(spec.api(lastApi), arguments);
        if (question.isEmpty()) {
            require(caught.equals("param"), "arguments", "ones that fit the API", arguments);
            return;
        }
        var headers = new HashMap<String, String>();
        section.path("headers").forEachEntry((name, value) -> headers.put(name, value.asText()));
        Answer answer = backend.send(question.get(), headers);
        boolean head = question.get().method().equals("HEAD");
        body = head ? BooleanNode.valueOf(answer.succeeded()) : answer.body();
        boolean ignored = (head && answer.status() == 404)
                || arguments.path("ignore").toString().contains(String.valueOf(answer.status()));
        if (!(caught.isEmpty() ? answer.succeeded() || ignored : isCaught(caught, answer))) {
            String said = answer.refusal()
                    .orElse(answer.status() + " "
                            + body.at("/error/root_cause/0/reason")
                                    .asText(body.path("error").asText()));
            throw new Mismatch(
                    (caught.isEmpty() || answer.refusal().isPresent() ? "" : "expected the error " + caught + ", got ")
                            + said);
        }
    }

    private static boolean isCaught(String caught, Answer answer) {
        if (answer.succeeded()) {
            return false;
        }
        if (caught.startsWith("/")) {
            String error = Json.MAPPER.convertValue(answer.body().path("error"), Object.class) + "";
            return Pattern.compile(caught.substring(1, caught.length() - 1))
                    .matcher(error)
                    .find();
        }
        return caught.equals("request")
                ? !Set.of(400, 401, 403, 404, 408, 409).contains(answer.status())
                : Objects.equals(CAUGHT_STATUSES.get(caught), answer.status());
    }

    private static boolean holds(String kind, JsonNode expected, JsonNode actual) {
        return switch (kind) {
            case "match" -> matches(expected, actual);
            case "length" ->
                !actual.isMissingNode()
                        && expected.asInt()
                                == (actual.isTextual() ? actual.asText().length() : actual.size());
            case "contains" ->
                actual.valueStream()
                        .anyMatch(element -> expected.propertyStream()
                                .allMatch(member -> matches(member.getValue(), element.path(member.getKey()))));
            case "gt" -> order(actual, expected) > 0;
            case "gte" -> order(actual, expected) >= 0;
            case "lt" -> order(actual, expected) < 0;
            case "lte" -> order(actual, expected) <= 0;
            default -> throw new IllegalArgumentException("Unknown assertion " + kind);
        };
    }

    /** Not a number, which fails every comparison, if the value is absent. */
    private static double order(JsonNode actual, JsonNode expected) {
        return actual.isTextual()
                ? actual.asText().compareTo(expected.asText())
                : actual.asDouble(Double.NaN) - expected.asDouble();
    }

    private static boolean matches(JsonNode expected, JsonNode actual) {
        String text = expected.asText().strip();
        if (expected.isTextual() && text.length() > 2 && text.startsWith("/") && text.endsWith("/")) {
            return actual.isTextual()
                    && Pattern.compile(text.substring(1, text.length() - 1), Pattern.COMMENTS)
                            .matcher(actual.asText())
                            .find();
        }
        return (expected.isNull() && actual.isMissingNode()) || expected.equals(SAME_VALUE, actual);
    }

    private static boolean sameNumber(JsonNode left, JsonNode right) {
        return left.isIntegralNumber() && right.isIntegralNumber()
                ? left.bigIntegerValue().equals(right.bigIntegerValue())
                : left.asDouble() == right.asDouble();
    }

    private static boolean isTrue(JsonNode value) {
        return !value.isNull()
                && !value.isMissingNode()
                && !Set.of("", "false", "0").contains(Fixtures.text(value).toLowerCase(Locale.ROOT));
    }

    private static void require(boolean holds, String path, String expected, JsonNode actual) {
        if (!holds) {
            throw new Mismatch(path + " is " + (actual.isMissingNode() ? "absent" : actual) + ", expected " + expected);
        }
    }

    private JsonNode find(String path) {
        if (path.startsWith("$") && stash.containsKey(path.substring(1))) {
            return stash.get(path.substring(1));
        }
        JsonNode node = body;
        for (String written : path.split("(?<!\\\\)\\.")) {
            String key = written.replace("\\.", ".");
            if (key.equals("_arbitrary_key_") && !node.isEmpty()) {
                node = TextNode.valueOf(node.fieldNames().next());
            } else if (!key.isEmpty() && !key.equals("$body")) {
                String resolved = resolve(TextNode.valueOf(key)).asText();
                node = node.isArray() && resolved.matches("\\d+")
                        ? node.path(Integer.parseInt(resolved))
                        : node.path(resolved);
            }
        }
        return node;
    }

    private JsonNode resolve(JsonNode node) {
        if (node.isObject()) {
            ObjectNode resolved = Json.MAPPER.createObjectNode();
            node.forEachEntry(
                    (key, value) -> resolved.set(resolve(TextNode.valueOf(key)).asText(), resolve(value)));
            return resolved;
        }
        if (node.isArray()) {
            ArrayNode resolved = Json.MAPPER.createArrayNode();
            node.forEach(element -> resolved.add(resolve(element)));
            return resolved;
        }
        String text = node.asText();
        if (!node.isTextual() || !text.contains("$")) {
            return node;
        }
        if (text.startsWith("$body")) {
            return find(text);
        }
        return stash.getOrDefault(
                text.substring(1),
                TextNode.valueOf(STASHED.matcher(text)
                        .replaceAll(found -> Matcher.quoteReplacement(
                                stash.getOrDefault(found.group(1), TextNode.valueOf(found.group()))
                                        .asText()))));
    }
}
