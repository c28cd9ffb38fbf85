package dev.logbridge.compat.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.compare.Reference;
import dev.logbridge.gateway.compare.ReplyComparison;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Compares the data that two pages were given. It holds the numbers of charts that draw them and print none. */
final class Calls {
    private static final double SUM_TOLERANCE = 1e-9;

    private Calls() {}

    /** Returns how many distinct requests were compared. */
    static int assertSameData(List<Call> expected, List<Call> actual) {
        assertThat(actual).filteredOn(call -> call.status() >= 400).isEmpty();
        Map<String, Call> theirs = byRequest(expected);
        Map<String, Call> ours = byRequest(actual);
        assertThat(ours.keySet()).isNotEmpty().isEqualTo(theirs.keySet());
        ours.forEach((request, call) -> assertThat(
                        call.isSearch() ? ofSearch(theirs.get(request), call) : ofSeries(theirs.get(request), call))
                .as(request)
                .isEmpty());
        return ours.size();
    }

    private static Map<String, Call> byRequest(List<Call> calls) {
        var byRequest = new TreeMap<String, Call>();
        for (Call call : calls) {
            if (call.isSearch()) {
                JsonNode params = call.request().path("params");
                byRequest.put(params.path("index").asText() + " " + params.path("body"), call);
            } else if (call.isSeries()) {
                byRequest.put(call.request().path("panels").toString(), call);
            }
        }
        return byRequest;
    }

    private static List<Object> ofSearch(Call expected, Call actual) {
        var question = Question.post(
                "/_search?rest_total_hits_as_int",
                actual.request().at("/params/body").toString());
        return List.copyOf(ReplyComparison.compare(question, answer(expected), answer(actual), Reference.UNAVAILABLE));
    }

    /** Each server made up the ids of the sample data, so a hit is known by its content. */
    private static Answer answer(Call search) {
        JsonNode reply = search.reply().path("rawResponse").deepCopy();
        var copies = new HashMap<Integer, Integer>();
        for (JsonNode hit : reply.findParents("_index")) {
            int content = hit.path("_source").hashCode();
            ((ObjectNode) hit).put("_id", content + "-" + copies.merge(content, 1, Integer::sum));
        }
        return new Answer(search.status(), reply);
    }

    private static List<Object> ofSeries(Call expected, Call actual) {
        var differences = new ArrayList<>();
        compare("", expected.reply(), actual.reply(), differences);
        return differences;
    }

    private static void compare(String path, JsonNode expected, JsonNode actual, List<Object> differences) {
        if (expected.isContainerNode() && expected.size() == actual.size()) {
            expected.forEachEntry((key, value) -> compare(path + "/" + key, value, actual.path(key), differences));
            for (int i = 0; expected.isArray() && i < expected.size(); i++) {
                compare(path + "/" + i, expected.get(i), actual.path(i), differences);
            }
        } else if (!expected.equals(actual) && !areCloseFractions(expected, actual)) {
            differences.add(path + ": expected " + expected + ", got " + actual);
        }
    }

    private static boolean areCloseFractions(JsonNode expected, JsonNode actual) {
        return expected.isFloatingPointNumber()
                && actual.isNumber()
                && Math.abs(expected.asDouble() - actual.asDouble()) <= SUM_TOLERANCE * Math.abs(expected.asDouble());
    }
}
