package dev.logbridge.translator.document;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.document.ByQueryRequest;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.admin.StatusReply;
import dev.logbridge.translator.admin.TreeReply;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The running counts of a change by query. One thread adds to them while others read. */
final class ByQueryProgress {
    private final ByQueryRequest request;
    private final double requestsPerSecond;
    private final List<WriteOutcome.Failed> failures = new ArrayList<>();
    private final Map<WriteOutcome.Result, Long> results = new EnumMap<>(WriteOutcome.Result.class);
    private long total;
    private long batches;
    private long conflicts;
    private long retries;
    private long throttledMillis;
    private volatile boolean cancelled;

    ByQueryProgress(ByQueryRequest request, double requestsPerSecond) {
        this.request = request;
        this.requestsPerSecond = requestsPerSecond;
    }

    synchronized void expect(long documents) {
        total = documents;
    }

    synchronized void addBatch(List<WriteOutcome> outcomes, int skipped) {
        batches++;
        results.merge(WriteOutcome.Result.NOOP, (long) skipped, Long::sum);
        for (WriteOutcome outcome : outcomes) {
            switch (outcome) {
                case WriteOutcome.Done done -> results.merge(done.result(), 1L, Long::sum);
                case WriteOutcome.Failed failed -> {
                    boolean conflict = failed.failure().status() == 409;
                    conflicts += conflict ? 1 : 0;
                    if (!conflict || !request.proceedOnConflict()) {
                        failures.add(failed);
                    }
                }
            }
        }
    }

    synchronized void addRetry() {
        retries++;
    }

    synchronized void addThrottling(long millis) {
        throttledMillis += millis;
    }

    void cancel() {
        cancelled = true;
    }

    boolean isCancelled() {
        return cancelled;
    }

    synchronized boolean shouldStop() {
        return cancelled || !failures.isEmpty();
    }

    /** @param everyCount also the counts that this kind of request cannot raise, as a task shows them */
    synchronized ObjectNode counts(boolean everyCount) {
        ObjectNode json = TreeReply.object().put("total", total);
        if (everyCount || !(request.operation() instanceof ByQueryRequest.Delete)) {
            json.put("updated", count(WriteOutcome.Result.UPDATED));
        }
        if (everyCount || request.operation() instanceof ByQueryRequest.Copy) {
            json.put("created", count(WriteOutcome.Result.CREATED));
        }
        json.put("deleted", count(WriteOutcome.Result.DELETED) + count(WriteOutcome.Result.NOT_FOUND))
                .put("batches", batches)
                .put("version_conflicts", conflicts)
                .put("noops", count(WriteOutcome.Result.NOOP));
        json.putObject("retries").put("bulk", retries).put("search", 0);
        json.put("throttled_millis", throttledMillis).put("requests_per_second", requestsPerSecond);
        if (cancelled) {
            json.put("canceled", "by user request");
        }
        return json.put("throttled_until_millis", 0);
    }

    synchronized ObjectNode summary(long tookMillis, boolean everyCount) {
        ObjectNode json = TreeReply.object()
                .put("took", tookMillis)
                .put("timed_out", false)
                .setAll(counts(everyCount));
        if (everyCount) {
            json.put("throttled", throttledMillis == 0 ? "0s" : throttledMillis + "ms")
                    .put("throttled_until", "0s");
        }
        ArrayNode list = json.putArray("failures");
        for (WriteOutcome.Failed failed : failures) {
            ObjectNode entry = list.addObject()
                    .put("index", failed.index())
                    .put("type", failed.action().type())
                    .put("id", failed.action().id());
            entry.set("cause", TreeReply.treeOf(out -> Failures.write(out, failed.failure())));
            entry.put("status", failed.failure().status());
        }
        return json;
    }

    synchronized Reply reply(long tookMillis) {
        return new StatusReply(
                failures.stream()
                        .mapToInt(failed -> failed.failure().status())
                        .max()
                        .orElse(200),
                new TreeReply(summary(tookMillis, false)));
    }

    private long count(WriteOutcome.Result result) {
        return results.getOrDefault(result, 0L);
    }
}
