package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Comparison;
import dev.logbridge.compat.support.Dataset;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.compat.support.Verdict;
import dev.logbridge.gateway.compare.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes a failing request and its data smaller for as long as they fail with the same two statuses. */
final class Shrinker {
    private static final int MOST_REQUESTS = 300;

    /** Each try of other data creates an index on both servers. */
    private static final int MOST_DATASETS = 14;

    private final Comparison servers;
    private Verdict failure;
    private int requests;
    private int datasets;

    Shrinker(Comparison servers, Verdict failure) {
        this.servers = servers;
        this.failure = failure;
    }

    /** The differences that remain, and a case file that shows them. */
    String shrink(Dataset dataset, String index, ObjectNode original) {
        JsonNode request = shrinkRequest(index, original);
        ObjectNode data = dataset.definition();
        ObjectNode narrow = withFieldsOf(request, data);
        data = shrinkDocuments(fails(narrow, request) ? narrow : data, request);
        ObjectNode file = Dice.object().set("dataset", data);
        file.withObject("/cases/shrunk").set("body", request);
        return failure.describe() + "\n  " + file;
    }

    private JsonNode shrinkRequest(String index, JsonNode request) {
        for (JsonNode smaller : smallerForms(request)) {
            if (requests++ < MOST_REQUESTS && fails(index, smaller)) {
                return shrinkRequest(index, smaller);
            }
        }
        return request;
    }

    /** Each way to drop one member or element, or to put a clause in the place of one that holds it. */
    private static List<JsonNode> smallerForms(JsonNode node) {
        var forms = new ArrayList<JsonNode>();
        if (node instanceof ObjectNode object) {
            object.fieldNames()
                    .forEachRemaining(key -> forms.add(object.deepCopy().without(key)));
            object.forEachEntry((key, value) -> {
                Stream.concat(clausesIn(key, value), smallerForms(value).stream())
                        .forEach(form -> forms.add(object.deepCopy().set(key, form)));
            });
        } else if (node instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                ArrayNode shorter = array.deepCopy();
                shorter.remove(i);
                forms.add(shorter);
                for (JsonNode form : smallerForms(array.get(i))) {
                    ArrayNode changed = array.deepCopy();
                    changed.set(i, form);
                    forms.add(changed);
                }
            }
        }
        return forms;
    }

    private static Stream<JsonNode> clausesIn(String key, JsonNode value) {
        List<String> holders = switch (key) {
            case "query", "post_filter" ->
                List.of("must", "filter", "should", "must_not", "queries", "query", "positive");
            case "aggs" -> List.of("aggs");
            default -> List.of();
        };
        return holders.stream()
                .flatMap(holder -> value.findValues(holder).stream())
                .flatMap(found -> found.isArray() ? found.valueStream() : Stream.of(found))
                .filter(JsonNode::isObject);
    }

    private static ObjectNode withFieldsOf(JsonNode request, ObjectNode data) {
        ObjectNode narrow = data.deepCopy();
        String text =
                request.toString().replace("\"field\":\"size\"", "size bytes").replace("\"size\":", "");
        Predicate<Map.Entry<String, JsonNode>> unused =
                entry -> !text.contains(entry.getKey().split("\\.")[0]);
        narrow.withObject("/mappings/properties").properties().removeIf(unused);
        narrow.path("docs").forEach(document -> document.properties().removeIf(unused));
        if (!narrow.path("mappings").toString().contains("normalizer")) {
            narrow.remove("settings");
        }
        return narrow;
    }

    private ObjectNode shrinkDocuments(ObjectNode original, JsonNode request) {
        ObjectNode data = original;
        for (int step = (data.path("docs").size() + 1) / 2; step > 0; step /= 2) {
            int start = 0;
            while (start < data.path("docs").size() && step < data.path("docs").size() && datasets < MOST_DATASETS) {
                ObjectNode fewer = data.deepCopy();
                for (int i = 0; i < step; i++) {
                    fewer.withArrayProperty("docs").remove(start);
                }
                if (fails(fewer, request)) {
                    data = fewer;
                } else {
                    start += step;
                }
            }
        }
        return data;
    }

    private boolean fails(ObjectNode data, JsonNode request) {
        datasets++;
        String index = Servers.uniqueName();
        try {
            servers.onBoth(backend -> new Dataset(data).load(backend, index));
            return fails(index, request);
        } catch (CompletionException _) {
            // The cut left a mapping that is not valid, such as an alias without its target.
            return false;
        } finally {
            servers.onBoth(backend -> backend.send("DELETE", "/" + index));
        }
    }

    private boolean fails(String index, JsonNode request) {
        Verdict verdict = servers.ask(Question.post("/" + index + "/_search", request.toString()));
        boolean same = RandomSearches.isFailure(verdict)
                && verdict.expected().status() == failure.expected().status()
                && verdict.actual().status() == failure.actual().status();
        if (same) {
            failure = verdict;
        }
        return same;
    }
}
