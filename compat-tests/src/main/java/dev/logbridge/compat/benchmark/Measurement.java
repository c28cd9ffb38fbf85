package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import java.util.List;

/**
 * One cell of a table.
 *
 * @param failure why the system gave no answer, or empty
 * @param samples the timed requests in order, kept to check the answers
 */
record Measurement(Table table, String row, double value, String failure, List<Sample> samples) {
    record Sample(Question question, Answer answer) {
        /** Each system makes up its own ids, so a hit is named by its source. OpenSearch has no types. */
        static Sample of(Question question, Answer answer) {
            for (JsonNode hit : answer.body().findParents("_index")) {
                ((ObjectNode) hit)
                        .put("_id", hit.path("_source").toString().hashCode() + "@" + hit.path("sort"))
                        .remove("_type");
            }
            return new Sample(question, answer);
        }
    }

    static Measurement of(Table table, String row, double value) {
        return new Measurement(table, row, value, "", List.of());
    }

    boolean succeeded() {
        return failure.isEmpty();
    }
}
