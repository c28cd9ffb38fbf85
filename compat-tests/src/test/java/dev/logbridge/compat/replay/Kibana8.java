package dev.logbridge.compat.replay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Comparison;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.compat.support.Verdict;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.compare.ReplyComparison;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Kibana 8 uses features that Elasticsearch 7.10.2 lacks. Logbridge gets each request as it was recorded; the
 * reference gets an equivalent one, and its reply is put into the newer form.
 */
record Kibana8(Comparison servers) {
    private static final DateTimeFormatter MILLISECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSX").withZone(ZoneOffset.UTC);

    Verdict ask(Question question, Map<String, String> headers) {
        Answer actual = servers.logbridge().send(withOwnAnchor(question, servers.logbridge()), headers);
        Question plain = question;
        if (question.path().endsWith("/_async_search")) {
            actual = finish(actual, headers);
            plain = Question.post(question.path().replace("_async_search", "_search"), question.body());
        }
        Answer expected = askReference(withOwnAnchor(plain, servers.elasticsearch()));
        dropTypes(actual.body());
        return new Verdict(
                expected,
                actual,
                ReplyComparison.compare(plain, expected, actual, again -> Optional.of(askReference(again))));
    }

    /** A recorded {@code search_after} is a time and a {@code _doc} value, which each server has its own of. */
    private static Question withOwnAnchor(Question question, Backend backend) {
        JsonNode body = Fixtures.parse(question.body());
        if (!(body.get("search_after") instanceof ArrayNode after)) {
            return question;
        }
        ObjectNode search = Json.MAPPER.createObjectNode().put("sort", "_doc");
        search.withObject("/query/term").set("timestamp", after.get(0));
        String path = question.path().replace("_async_search", "_search");
        after.set(1, backend.require("POST", path, search.toString()).body().requiredAt("/hits/hits/0/sort/0"));
        return new Question(question.method(), question.target(), body.toString());
    }

    private Answer finish(Answer started, Map<String, String> headers) {
        Answer answer = started;
        if (answer.body().path("is_running").asBoolean()) {
            String target = "/_async_search/" + answer.body().path("id").asText() + "?wait_for_completion_timeout=60s";
            answer = servers.logbridge().send(new Question("GET", target, ""), headers);
        }
        return answer.body().has("response")
                ? new Answer(answer.status(), answer.body().get("response"))
                : answer;
    }

    private Answer askReference(Question question) {
        if (question.body().isEmpty()) {
            return servers.elasticsearch().send(question, Map.of());
        }
        var body = (ObjectNode) Fixtures.parse(question.body());
        // The reference has no data tiers; every index is in one of those that Kibana lists.
        for (JsonNode clause : body.findParents("terms")) {
            if (clause.path("terms").has("_tier")) {
                ((ObjectNode) clause).removeAll().putObject("match_all");
            }
        }
        if (question.path().endsWith("/_terms_enum")) {
            return termsEnum(question.path().replace("_terms_enum", "_search"), body);
        }
        if (question.path().endsWith("/_field_caps")) {
            String fields =
                    body.remove("fields").valueStream().map(JsonNode::asText).collect(Collectors.joining(","));
            return servers.elasticsearch().send("POST", question.target() + "&fields=" + fields, body.toString());
        }
        return search(question.target(), body);
    }

    /** The filter of a terms enum picks indices, not documents, and the recorded ones pick the only index. */
    private Answer termsEnum(String path, JsonNode body) {
        ObjectNode search = Json.MAPPER.createObjectNode().put("size", 0);
        search.withObject("/aggs/a/terms")
                .put("field", body.path("field").asText())
                .put("include", "\"" + body.path("string").asText() + "\".*")
                .putObject("order")
                .put("_key", "asc");
        JsonNode found =
                servers.elasticsearch().require("POST", path, search.toString()).body();
        ObjectNode reply = Json.MAPPER.createObjectNode().put("complete", true);
        reply.set("_shards", found.<ObjectNode>withObject("/_shards").without("skipped"));
        reply.putArray("terms").addAll(found.path("aggregations").findValues("key"));
        return new Answer(200, reply);
    }

    private Answer search(String target, ObjectNode body) {
        inlineRuntimeFields(body);
        body.findParents("include_unmapped").forEach(field -> ((ObjectNode) field).remove("include_unmapped"));
        List<Integer> formatted = plainSort(body);
        var topMetrics = new HashSet<String>();
        topMetricsAsHits(body, topMetrics);
        Answer answer = servers.elasticsearch().send("POST", target, body.toString());
        for (JsonNode hit : answer.body().at("/hits/hits")) {
            formatted.forEach(position -> hit.withArrayProperty("sort")
                    .set(position, date(hit.path("sort").path(position))));
        }
        for (String name : topMetrics) {
            answer.body().findValues(name).forEach(result -> hitsAsTopMetrics((ObjectNode) result));
        }
        dropTypes(answer.body());
        return answer;
    }

    private static void inlineRuntimeFields(ObjectNode body) {
        body.path("runtime_mappings").forEachEntry((name, definition) -> {
            String script = definition.at("/script/source").asText().replace("emit(", "return (");
            if (body.path("fields").findValuesAsText("field").contains("*")) {
                body.withObject("/script_fields/" + name).put("script", script);
            }
            for (JsonNode user : body.path("aggs").findParents("field")) {
                if (user.path("field").asText().equals(name)) {
                    ((ObjectNode) user).put("script", script).remove("field");
                }
            }
        });
        body.remove("runtime_mappings");
    }

    /** Returns the positions of the sort keys that asked for a date format. */
    private static List<Integer> plainSort(ObjectNode body) {
        var formatted = new ArrayList<Integer>();
        for (int i = 0; i < body.path("sort").size(); i++) {
            if (((ObjectNode) body.get("sort").get(i).elements().next()).remove("format") != null) {
                formatted.add(i);
                if (body.get("search_after") instanceof ArrayNode after) {
                    after.set(i, Instant.parse(after.get(i).asText()).toEpochMilli());
                }
            }
        }
        return formatted;
    }

    private static void topMetricsAsHits(JsonNode parent, Set<String> names) {
        parent.path("aggs").forEachEntry((name, aggregation) -> {
            topMetricsAsHits(aggregation, names);
            JsonNode options = ((ObjectNode) aggregation).remove("top_metrics");
            if (options != null) {
                names.add(name);
                ObjectNode hits = aggregation.withObjectProperty("top_hits");
                hits.put("size", options.path("size").asInt(1))
                        .put("_source", false)
                        .set("sort", options.get("sort"));
                hits.putArray("docvalue_fields").addAll(options.get("metrics").findValues("field"));
            }
        });
    }

    /** The recorded top metrics all sort by time. */
    private static void hitsAsTopMetrics(ObjectNode result) {
        JsonNode hits = result.remove("hits").path("hits");
        ArrayNode top = result.putArray("top");
        for (JsonNode hit : hits) {
            ObjectNode entry = top.addObject();
            entry.putArray("sort").add(date(hit.at("/sort/0")));
            ObjectNode metrics = entry.putObject("metrics");
            hit.path("fields").forEachEntry((field, values) -> metrics.set(field, values.get(0)));
        }
    }

    private static String date(JsonNode millis) {
        return MILLISECONDS.format(Instant.ofEpochMilli(millis.asLong()));
    }

    private static void dropTypes(JsonNode reply) {
        reply.findParents("_id").stream()
                .filter(hit -> hit.path("_id").isTextual())
                .forEach(hit -> ((ObjectNode) hit).remove("_type"));
    }
}
