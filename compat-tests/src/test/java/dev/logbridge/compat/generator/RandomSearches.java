package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Comparison;
import dev.logbridge.compat.support.Mismatch;
import dev.logbridge.compat.support.Servers;
import dev.logbridge.compat.support.Verdict;
import dev.logbridge.gateway.compare.Question;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Puts generated searches on generated indices to both servers. A difference is shrunk, and printed as a case file.
 *
 * <p>System properties: {@code requests}, {@code seed}, and {@code failures} (how many to collect before stopping).
 */
public final class RandomSearches {
    private static final int REQUESTS_PER_INDEX = 100;

    private final Comparison servers;
    private final boolean sharded;
    private final Map<String, Integer> tally = new TreeMap<>();
    private final List<String> failures = new ArrayList<>();
    private final int failureLimit = Integer.getInteger("failures", 3);
    private int answered;

    private RandomSearches(Comparison servers, boolean sharded) {
        this.servers = servers;
        this.sharded = sharded;
    }

    static void checkOnShards(Comparison servers, RequestGenerator generator, int count) {
        new RandomSearches(servers, true).run(generator, count, 1);
    }

    /** @param quickCount how many requests to send when no property says otherwise */
    public static void check(RequestGenerator generator, int quickCount) {
        new RandomSearches(Servers.comparison(), Servers.CLUSTER)
                .run(generator, Integer.getInteger("requests", quickCount), Long.getLong("seed", 1));
    }

    private void run(RequestGenerator generator, int count, long firstSeed) {
        for (int sent = 0; sent < count && failures.size() < failureLimit; sent += REQUESTS_PER_INDEX) {
            round(generator, firstSeed + sent / REQUESTS_PER_INDEX, Math.min(REQUESTS_PER_INDEX, count - sent));
        }
        System.out.println("Generated searches: " + tally);
        if (!failures.isEmpty()) {
            throw new Mismatch(String.join("\n\n", failures));
        }
        if (answered < count / 2) {
            throw new Mismatch("Only " + answered + " of " + count + " searches were answered by both: " + tally);
        }
    }

    private void round(RequestGenerator generator, long seed, int count) {
        var dice = new Dice(seed);
        var schema = new Schema(dice);
        String index = Servers.uniqueName();
        try {
            servers.onBoth(backend -> schema.dataset().load(backend, index, sharded));
            for (int i = 0; i < count && failures.size() < failureLimit; i++) {
                ObjectNode request = generator.request(dice, schema);
                Verdict verdict = servers.ask(Question.post("/" + index + "/_search", request.toString()));
                if (isFailure(verdict)) {
                    failures.add("-Dseed=" + seed + ", request " + i + ": "
                            + new Shrinker(servers, verdict).shrink(schema.dataset(), index, request));
                }
                tally.merge(label(verdict), 1, Integer::sum);
                answered += verdict.outcome() == Verdict.Outcome.MATCHED
                                && verdict.expected().succeeded()
                        ? 1
                        : 0;
            }
        } finally {
            servers.onBoth(backend -> backend.send("DELETE", "/" + index));
        }
    }

    /** Where Elasticsearch itself breaks, there is no answer to match. */
    static boolean isFailure(Verdict verdict) {
        return verdict.outcome() == Verdict.Outcome.DIFFERS
                && (verdict.expected().status() < 500 || verdict.actual().status() >= 500);
    }

    private static String label(Verdict verdict) {
        return switch (verdict.outcome()) {
            case MATCHED -> verdict.expected().succeeded() ? "same answer" : "same error";
            case REFUSED -> verdict.describe();
            case DIFFERS -> isFailure(verdict) ? "different" : "Elasticsearch failed";
        };
    }
}
