package dev.logbridge.gateway.migration.shadow;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.http.RawResponse;
import dev.logbridge.gateway.migration.copy.Pause;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.migration.sync.Gaps;
import dev.logbridge.gateway.upstream.Endpoint;
import dev.logbridge.gateway.upstream.Message;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares reads in the background. The caller's reply is streamed as ever, and a copy is kept as it passes. When
 * comparisons cannot keep up, further reads are skipped and counted.
 */
public final class Shadow implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Shadow.class);
    private static final int LARGEST_REPLY = 16 << 20;
    private static final int WAITING_BYTES = 64 << 20;
    private static final int MOST_WAITING = 1000;
    private static final int WORKERS = 2;

    /** Lets the reply reach the caller before the comparison competes with it for a core. */
    private static final Duration HEAD_START = Duration.ofMillis(5);

    /**
     * @param allowed whether the caller may read all of these indices from ClickHouse
     * @param theirs like {@code ours}, it answers as the caller
     */
    public record Sample(
            Probe probe,
            long startedAt,
            Endpoint theirs,
            Endpoint ours,
            BooleanSupplier allowed,
            List<String> indices) {}

    private final Endpoint upkeep;
    private final Replica replica;
    private final Gaps gaps;
    private final Report report;
    private final Clock clock;
    private final Semaphore room = new Semaphore(WAITING_BYTES);
    private final ExecutorService workers = Executors.newFixedThreadPool(
            WORKERS, Thread.ofVirtual().inheritInheritableThreadLocals(false).factory());
    private final Cache<String, Sample> unfinished = Caffeine.newBuilder()
            .maximumSize(MOST_WAITING)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    public Shadow(Endpoint upkeep, Replica replica, Gaps gaps, Report report, Clock clock) {
        this.upkeep = upkeep;
        this.replica = replica;
        this.gaps = gaps;
        this.report = report;
        this.clock = clock;
    }

    public RawResponse watch(Sample sample, RawResponse reply) {
        return tapped(
                List.of(sample),
                reply,
                (whole, endedAt) -> single(sample, whole.answer(), endedAt - sample.startedAt()));
    }

    /** For a later look at an asynchronous search that had not finished. */
    public RawResponse watchPoll(String id, RawResponse reply) {
        Sample sample = unfinished.getIfPresent(id);
        return sample == null
                ? reply
                : tapped(List.of(sample), reply, (whole, _) -> {
                    Answer answer = whole.answer();
                    if (!answer.body().path("is_running").asBoolean()
                            && unfinished.asMap().remove(id) != null) {
                        single(sample, answer, took(answer.body().path("response")));
                    }
                });
    }

    /** @param samples one for each search of a multi-search; null where it is not shadowed */
    public RawResponse watchEach(List<@Nullable Sample> samples, RawResponse reply) {
        List<Sample> present = samples.stream().filter(Objects::nonNull).toList();
        return present.isEmpty()
                ? reply
                : tapped(present, reply, (whole, endedAt) -> {
                    JsonNode responses = whole.answer().body().path("responses");
                    for (int i = 0; i < samples.size(); i++) {
                        Sample sample = samples.get(i);
                        if (sample != null && responses.path(i).has("hits")) {
                            compare(
                                    sample,
                                    new Answer(200, responses.path(i)),
                                    samples.size() == 1 ? endedAt - sample.startedAt() : took(responses.path(i)));
                        }
                    }
                });
    }

    private static long took(JsonNode response) {
        return TimeUnit.MILLISECONDS.toNanos(response.path("took").asLong());
    }

    private void single(Sample sample, Answer answer, long nanos) {
        if (!sample.probe().asynchronous()) {
            compare(sample, answer, nanos);
        } else if (answer.body().path("is_running").asBoolean()) {
            unfinished.put(answer.body().path("id").asText(), sample);
        } else if (!answer.body().path("is_partial").asBoolean()) {
            compare(sample, new Answer(200, answer.body().path("response")), nanos);
        }
    }

    private void compare(Sample sample, Answer expected, long nanos) {
        boolean partial = expected.body().path("timed_out").asBoolean()
                || expected.body().at("/_shards/failed").asInt() > 0;
        if (partial || !sample.allowed().getAsBoolean()) {
            report.skipped(sample.probe().patterns());
            return;
        }
        Instant askedAt = clock.instant().minusNanos(System.nanoTime() - sample.startedAt());
        boolean owed = sample.indices().stream().anyMatch(gaps::has);
        Finding finding = new Trial(sample.probe(), sample.theirs(), sample.ours(), upkeep, replica)
                .judge(expected, nanos, askedAt);
        if (finding.outcome() == Finding.Outcome.DIFFERENT
                && (owed || sample.indices().stream().anyMatch(gaps::has))) {
            finding = new Finding(Finding.Outcome.UNSETTLED, List.of(), nanos, finding.clickHouseNanos());
        }
        report.add(sample.probe(), finding);
    }

    private RawResponse tapped(List<Sample> samples, RawResponse reply, ObjLongConsumer<Message> then) {
        if (reply.status() != 200 || !reply.headers().get("Content-Type", "").contains("json")) {
            return reply;
        }
        HttpHeaders headers = reply.headers().copy();
        Runnable skip =
                () -> samples.forEach(sample -> report.skipped(sample.probe().patterns()));
        return new RawResponse(reply.status(), reply.headers(), new Tap(reply.body(), LARGEST_REPLY, body -> {
            long endedAt = System.nanoTime();
            int weight = body.map(bytes -> bytes.length).orElse(0)
                    + samples.stream()
                            .mapToInt(sample -> sample.probe().question().body().length())
                            .sum()
                    + WAITING_BYTES / MOST_WAITING;
            if (body.isEmpty() || workers.isShutdown() || !room.tryAcquire(weight)) {
                skip.run();
                return;
            }
            workers.execute(() -> {
                try {
                    Pause.of(HEAD_START.minusNanos(System.nanoTime() - endedAt));
                    then.accept(new Message(200, headers, body.get()).decoded(), endedAt);
                } catch (RuntimeException e) {
                    LOG.debug("A shadow read failed", e);
                    skip.run();
                } finally {
                    room.release(weight);
                }
            });
        }));
    }

    @Override
    public void close() {
        workers.shutdownNow();
        workers.close();
    }
}
