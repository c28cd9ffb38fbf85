package dev.logbridge.gateway.migration.shadow;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.compare.Difference;
import dev.logbridge.gateway.compare.Question;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What has been seen of one group of reads. It changes in place, under the report's lock.
 *
 * @param counts by outcome, in lower case, and of {@code skipped} and {@code fallbacks}
 * @param elasticsearch how many reads fell in each step of latency
 * @param examples the latest of each kind of difference
 * @param fallbacks how often each reason was given
 */
record Tally(
        Kind kind,
        String name,
        String shape,
        Map<String, Long> counts,
        SortedMap<Integer, Long> elasticsearch,
        SortedMap<Integer, Long> clickhouse,
        Map<String, Example> examples,
        Map<String, Long> fallbacks) {
    private static final int STEPS_PER_DOUBLING = 8;
    private static final int MOST_EXAMPLES = 8;
    private static final int LONGEST_TEXT = 2000;

    enum Kind {
        PATTERN,
        SHAPE,
        DASHBOARD
    }

    record Example(String path, long count, String request, String elasticsearch, String clickhouse) {}

    static Tally empty(Kind kind, String name, String shape) {
        return new Tally(
                kind,
                cut(name),
                cut(shape),
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new LinkedHashMap<>(),
                new LinkedHashMap<>());
    }

    void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    void add(Question question, Finding finding) {
        count(finding.outcome().name().toLowerCase(Locale.ROOT));
        if (finding.outcome() != Finding.Outcome.REFUSED) {
            elasticsearch.merge(step(finding.elasticsearchNanos()), 1L, Long::sum);
            clickhouse.merge(step(finding.clickHouseNanos()), 1L, Long::sum);
        }
        var seen = new HashSet<String>();
        for (Difference difference : kind == Kind.PATTERN ? List.<Difference>of() : finding.differences()) {
            String place = cut(difference.path().replaceAll("(?<=/(?:hits|buckets))/\\d+", "/*"));
            Example earlier = examples.get(place);
            if (seen.add(place) && (earlier != null || examples.size() < MOST_EXAMPLES)) {
                examples.put(
                        place,
                        new Example(
                                cut(difference.path()),
                                earlier == null ? 1 : earlier.count() + 1,
                                cut(question.method() + " " + question.target() + "\n" + question.body()),
                                cut(difference.expected()),
                                cut(difference.actual())));
            }
        }
    }

    void fellBack(String reason) {
        count("fallbacks");
        String text = cut(reason);
        fallbacks.merge(
                fallbacks.containsKey(text) || fallbacks.size() < MOST_EXAMPLES ? text : "other reasons",
                1L,
                Long::sum);
    }

    long of(String what) {
        return counts.getOrDefault(what, 0L);
    }

    long problems() {
        return of("different") + of("refused");
    }

    ObjectNode toJson() {
        ObjectNode json = Json.MAPPER.createObjectNode().put("name", name);
        if (kind == Kind.SHAPE) {
            json.put("shape", shape);
        }
        long compared = of("matched") + problems();
        json.put("compared", compared)
                .put("match_rate", compared == 0 ? null : Double.valueOf((double) of("matched") / compared));
        Stream.of("matched", "different", "refused", "unsettled").forEach(what -> json.put(what, of(what)));
        ObjectNode latency = json.putObject("latency_ms");
        latency.set("elasticsearch", latency(elasticsearch));
        latency.set("clickhouse", latency(clickhouse));
        if (kind == Kind.PATTERN) {
            json.put("skipped", of("skipped")).put("fallbacks", of("fallbacks"));
            fallbacks.forEach(json.putObject("fallback_reasons")::put);
        } else {
            json.set("examples", Json.MAPPER.valueToTree(examples.values()));
        }
        return json;
    }

    private ObjectNode latency(SortedMap<Integer, Long> steps) {
        ObjectNode json = Json.MAPPER
                .createObjectNode()
                .put("median", quantile(steps, 0.5))
                .put("p95", quantile(steps, 0.95));
        if (kind == Kind.PATTERN) {
            ArrayNode histogram = json.putArray("histogram");
            steps.forEach(
                    (step, count) -> histogram.addArray().add(millis(step)).add(count));
        }
        return json;
    }

    private static @Nullable Double quantile(SortedMap<Integer, Long> steps, double share) {
        double rank = share * steps.values().stream().mapToLong(Long::longValue).sum();
        for (Map.Entry<Integer, Long> step : steps.entrySet()) {
            rank -= step.getValue();
            if (rank <= 0) {
                return millis(step.getKey());
            }
        }
        return null;
    }

    private static int step(long nanos) {
        return (int) Math.round(Math.log(Math.max(nanos / 1e6, 0.1)) / Math.log(2) * STEPS_PER_DOUBLING);
    }

    private static double millis(int step) {
        return Math.round(Math.pow(2, (double) step / STEPS_PER_DOUBLING) * 100) / 100.0;
    }

    private static String cut(String text) {
        if (text.length() <= LONGEST_TEXT) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(LONGEST_TEXT + 1, -1)) + "…";
    }
}
