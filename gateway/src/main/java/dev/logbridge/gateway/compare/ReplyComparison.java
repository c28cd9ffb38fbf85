package dev.logbridge.gateway.compare;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Set;

/**
 * Compares our reply with Elasticsearch's. Everything must be equal, down to integer against fraction, except:
 *
 * <ul>
 *   <li>scores, {@code _doc} values, the order among ties and the members of a sample;
 *   <li>estimates, which must be as close to the exact value, and the last digits of floating-point sums;
 *   <li>the wording of an error, of which the status and the root cause's type count;
 *   <li>what describes a server and not the data: durations, cursors, sequence numbers, shard counts, and
 *       an empty {@code meta} that the request did not ask for.
 * </ul>
 */
public final class ReplyComparison {
    private static final Set<String> MADE_UP = Set.of("took", "ingest_took", "_scroll_id", "pit_id", "_seq_no");
    private static final Set<String> USER_DATA = Set.of("_source", "mappings", "fields", "_meta");

    private final Differences differences = new Differences();

    private ReplyComparison() {}

    /** For a page of a scroll, pass the question that opened it, and no reference. */
    public static List<Difference> compare(Question question, Answer expected, Answer actual, Reference reference) {
        var comparison = new ReplyComparison();
        comparison.reply(question, expected, actual, reference);
        return comparison.differences.list();
    }

    private void reply(Question question, Answer expected, Answer actual, Reference reference) {
        if (expected.status() != actual.status()) {
            differences.add("status", summary(expected), summary(actual));
        } else if (question.path().endsWith("/_msearch")) {
            multiSearch(Search.ofMultiSearch(question, reference), expected.body(), actual.body());
        } else if (question.path().contains("/_search")) {
            search("", Search.of(question, reference), expected.body(), actual.body());
        } else {
            value("", expected.body(), actual.body());
        }
    }

    private static String summary(Answer answer) {
        JsonNode cause = answer.body().at("/error/root_cause/0");
        return answer.status() + " " + (cause.isMissingNode() ? answer.body() : cause);
    }

    private void multiSearch(List<Search> searches, JsonNode expected, JsonNode actual) {
        differences.members("", expected, actual, (key, path, left, right) -> {
            if (key.equals("responses") && left.size() == searches.size()) {
                differences.elements(path, left, right, (i, at, one, other) -> search(at, searches.get(i), one, other));
            } else {
                member(key, path, left, right);
            }
        });
    }

    private void search(String path, Search search, JsonNode expected, JsonNode actual) {
        if (expected.has("error") != actual.has("error")) {
            differences.add(path + "/error", expected.at("/error/root_cause"), actual.at("/error/root_cause"));
            return;
        }
        // A search that stopped early saw the first documents in each server's own order: a sample.
        boolean sampled = expected.path("terminated_early").asBoolean();
        differences.members(path, expected, actual, (key, at, left, right) -> {
            switch (key) {
                case "hits" -> new HitComparison(differences).ofSearch(at, search, sampled, left, right);
                case "aggregations" -> {
                    if (!sampled) {
                        new AggregationComparison(differences, search).compare(at, left, right);
                    }
                }
                default -> member(key, at, left, right);
            }
        });
    }

    private void value(String path, JsonNode expected, JsonNode actual) {
        if (expected.isArray()) {
            differences.elements(path, expected, actual, (_, at, left, right) -> value(at, left, right));
        } else {
            differences.members(path, expected, actual, this::member);
        }
    }

    private void member(String key, String path, JsonNode expected, JsonNode actual) {
        if (MADE_UP.contains(key)) {
            differences.sameKind(path, expected, actual);
        } else if (USER_DATA.contains(key)) {
            differences.exactly(path, expected, actual);
        } else if (key.equals("error") || key.equals("cause")) {
            error(path, expected, actual);
        } else if (key.equals("_shards")) {
            differences.members(path, expected, actual, (name, at, left, right) -> {
                if (name.equals("failed")) {
                    differences.exactly(at, left, right);
                }
            });
        } else {
            value(path, expected, actual);
        }
    }

    private void error(String path, JsonNode expected, JsonNode actual) {
        JsonNode expectedCause = rootCause(expected);
        JsonNode actualCause = rootCause(actual);
        if (expected.getNodeType() != actual.getNodeType()
                || !expectedCause.path("type").equals(actualCause.path("type"))) {
            differences.add(path, expectedCause, actualCause);
        }
    }

    /** A failure met while merging shard results lists no root cause, only a cause. */
    private static JsonNode rootCause(JsonNode error) {
        JsonNode causes = error.path("root_cause");
        if (!causes.isEmpty()) {
            return causes.path(0);
        }
        return causes.isArray() && error.has("caused_by") ? error.path("caused_by") : error;
    }
}
