package dev.logbridge.gateway.migration.shadow;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Difference;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.compare.Reference;
import dev.logbridge.gateway.compare.ReplyComparison;
import dev.logbridge.gateway.migration.copy.IndexReader;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.upstream.Endpoint;
import dev.logbridge.gateway.upstream.Message;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Judges whether ClickHouse gives Elasticsearch's answer.
 *
 * <p>The two were asked at different moments, so a first mismatch proves nothing. It is put to both again, with
 * {@code now} fixed, after a refresh, and in turns. It counts only if Elasticsearch's answer stays the same on both
 * sides of several of ours, so that no log in flight can explain it. If new logs keep changing the answer, the
 * question is narrowed to earlier ones.
 */
public final class Trial {
    private static final int ROUNDS = 3;
    private static final List<Duration> MARGINS = List.of(Duration.ZERO, Duration.ofMinutes(5));

    /** Keys that tell how a server worked, or that only an item of a multi-search has. */
    private static final List<String> NOT_COMPARED = List.of("num_reduce_phases", "status");

    private final Probe probe;
    private final Endpoint theirs;
    private final Endpoint ours;
    private final Endpoint theirUpkeep;
    private final Replica replica;

    /** @param theirUpkeep for refreshes, which the caller may have no right to */
    public Trial(Probe probe, Endpoint theirs, Endpoint ours, Endpoint theirUpkeep, Replica replica) {
        this.probe = probe;
        this.theirs = theirs;
        this.ours = ours;
        this.theirUpkeep = theirUpkeep;
        this.replica = replica;
    }

    /** For a read that Elasticsearch has yet to answer. Empty if it fails there, which leaves nothing to compare. */
    public Optional<Finding> run(Instant now) {
        long start = System.nanoTime();
        Message expected = theirs.send(probe.request(probe.comparable()));
        long nanos = System.nanoTime() - start;
        return expected.succeeded() ? Optional.of(judge(expected.answer(), nanos, now)) : Optional.empty();
    }

    Finding judge(Answer expected, long theirNanos, Instant now) {
        Question question = probe.comparable();
        long start = System.nanoTime();
        Message actual = ours.send(probe.request(question));
        long ourNanos = System.nanoTime() - start;
        if (!actual.succeeded()) {
            var refusal = new Difference(
                    "status", String.valueOf(expected.status()), actual.status() + " " + actual.problem());
            return new Finding(Finding.Outcome.REFUSED, List.of(refusal), theirNanos, ourNanos);
        }
        Optional<List<Difference>> differences = compare(question, expected, actual.answer(), Reference.UNAVAILABLE)
                        .isEmpty()
                ? Optional.of(List.of())
                : confirm(Rewrites.fixNow(question, now), now);
        Finding.Outcome outcome = differences
                .map(found -> found.isEmpty() ? Finding.Outcome.MATCHED : Finding.Outcome.DIFFERENT)
                .orElse(Finding.Outcome.UNSETTLED);
        return new Finding(outcome, differences.orElse(List.of()), theirNanos, ourNanos);
    }

    private Optional<List<Difference>> confirm(Question question, Instant now) {
        try {
            Optional<List<Difference>> found = inTurns(question);
            boolean hasQuery =
                    question.path().endsWith("/_search") || question.path().endsWith("/_count");
            if (found.isPresent() || !hasQuery) {
                return found;
            }
            return new IndexReader(theirUpkeep, Probe.indices(question))
                    .timeField()
                    .flatMap(field -> MARGINS.stream()
                            .map(margin -> inTurns(Rewrites.upTo(question, field, now.minus(margin))))
                            .flatMap(Optional::stream)
                            .findFirst());
        } catch (RequestException _) {
            return Optional.empty();
        }
    }

    /** Empty if Elasticsearch's own answer moves. */
    private Optional<List<Difference>> inTurns(Question question) {
        String refresh = Endpoint.segment(Probe.indices(question)) + "/_refresh?ignore_unavailable=true";
        Reference reference =
                further -> Optional.of(theirs.send(probe.request(further)).answer());
        Supplier<Answer> askThem = () -> {
            theirUpkeep.require("POST", refresh, "");
            return theirs.send(probe.request(question)).orThrow().answer();
        };
        Answer expected = askThem.get();
        List<Difference> differences = List.of();
        for (int round = 0; round < ROUNDS; round++) {
            replica.drain();
            replica.server().require("POST", refresh, "");
            differences = compare(
                    question,
                    expected,
                    ours.send(probe.request(question)).orThrow().answer(),
                    reference);
            if (differences.isEmpty()) {
                break;
            }
            if (!compare(question, expected, askThem.get(), Reference.UNAVAILABLE)
                    .isEmpty()) {
                return Optional.empty();
            }
        }
        return Optional.of(differences);
    }

    private static List<Difference> compare(Question question, Answer expected, Answer actual, Reference reference) {
        Stream.of(expected, actual).forEach(answer -> {
            if (answer.body() instanceof ObjectNode body) {
                body.remove(NOT_COMPARED);
            }
        });
        return ReplyComparison.compare(question, expected, actual, reference);
    }
}
