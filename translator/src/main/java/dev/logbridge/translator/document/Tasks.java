package dev.logbridge.translator.document;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.tenant.Errand;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.admin.TreeReply;
import dev.logbridge.translator.mapping.Wildcards;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Changes by query that are running, and the results of the latest that ran in the background. They live in memory. */
public final class Tasks implements AutoCloseable {
    private static final String NODE = "logbridge";
    private static final int MAX_RUNNING = 64;
    private static final int MAX_FINISHED = 1000;

    /** @param end completes with the running time in milliseconds */
    private record Task(
            long number,
            String owner,
            String action,
            String description,
            long started,
            ByQueryProgress progress,
            CompletableFuture<Long> end) {
        String id() {
            return NODE + ":" + number;
        }

        boolean isVisible() {
            Caller caller = Clearance.current().caller();
            return owner.equals(caller.name()) || caller.mayManage();
        }
    }

    private final Clock clock;
    private final SequencedMap<String, Task> tasks = new LinkedHashMap<>();
    private long nextNumber;

    Tasks(Clock clock) {
        this.clock = clock;
        // Numbers start from the time, so that an id from before a restart names nothing.
        nextNumber = clock.millis();
    }

    Reply run(String action, String description, ByQueryProgress progress, boolean wait, Runnable work) {
        Task task = register(action, description, progress);
        Errand errand = Errand.current().detached();
        Thread.startVirtualThread(() -> {
            try {
                errand.run(work);
                task.end().complete(clock.millis() - task.started());
            } catch (RuntimeException | Error e) {
                task.end().completeExceptionally(Failures.of(e));
            }
        });
        if (!wait) {
            return new TreeReply(TreeReply.object().put("task", task.id()));
        }
        try {
            return progress.reply(task.end().join(), false);
        } catch (CompletionException e) {
            throw Failures.of(e);
        } finally {
            forget(task.id());
        }
    }

    /** @param patience how long to wait for the task to end, or null to answer at once */
    public Reply get(String id, @Nullable Duration patience) {
        Task task = require(id);
        if (patience != null) {
            await(task, patience);
        }
        Future.State state = task.end().state();
        return (json, style) -> {
            json.writeStartObject();
            json.writeBooleanField("completed", state != Future.State.RUNNING);
            json.writeFieldName("task");
            Json.MAPPER.writeTree(json, describe(task));
            if (state == Future.State.SUCCESS) {
                json.writeFieldName("response");
                task.progress().reply(task.end().resultNow(), true).writeTo(json, style);
            } else if (state == Future.State.FAILED) {
                json.writeFieldName("error");
                Failures.write(json, Failures.of(task.end().exceptionNow()));
            }
            json.writeEndObject();
        };
    }

    /** @param actions patterns; none match every task */
    public Reply list(List<String> actions, String groupBy) {
        return describe(running(actions), groupBy);
    }

    public Reply cancel(Optional<String> id, List<String> actions) {
        List<Task> chosen = id.map(one -> List.of(require(one))).orElseGet(() -> running(actions)).stream()
                .filter(task -> !task.end().isDone())
                .toList();
        chosen.forEach(task -> task.progress().cancel());
        return describe(chosen, "nodes");
    }

    @Override
    public void close() {
        List<Task> running = running(List.of());
        running.forEach(task -> task.progress().cancel());
        running.forEach(task -> task.end().exceptionally(_ -> 0L).join());
    }

    private synchronized Task register(String action, String description, ByQueryProgress progress) {
        if (running(List.of()).size() >= MAX_RUNNING) {
            throw new RequestException(
                    429, "es_rejected_execution_exception", MAX_RUNNING + " tasks are running already");
        }
        if (tasks.size() >= MAX_FINISHED + MAX_RUNNING) {
            tasks.values().stream()
                    .filter(task -> task.end().isDone())
                    .findFirst()
                    .ifPresent(oldest -> forget(oldest.id()));
        }
        String owner = Clearance.current().caller().name();
        var task = new Task(
                nextNumber++, owner, action, description, clock.millis(), progress, new CompletableFuture<>());
        tasks.put(task.id(), task);
        return task;
    }

    private synchronized void forget(String id) {
        tasks.remove(id);
    }

    private synchronized List<Task> running(List<String> actions) {
        return tasks.values().stream()
                .filter(task -> !task.end().isDone() && task.isVisible())
                .filter(task -> actions.isEmpty()
                        || actions.stream().anyMatch(pattern -> Wildcards.matches(pattern, task.action())))
                .toList();
    }

    private synchronized Task require(String id) {
        if (!id.matches("[^:]+:-?\\d+")) {
            throw RequestException.illegalArgument("malformed task id " + id);
        }
        Task task = tasks.get(id);
        if (task == null || !task.isVisible()) {
            throw new RequestException(
                    404,
                    "resource_not_found_exception",
                    "task [" + id + "] isn't running and hasn't stored its results");
        }
        return task;
    }

    private static void await(Task task, Duration patience) {
        task.end()
                .exceptionally(_ -> 0L)
                .completeOnTimeout(0L, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (!task.end().isDone()) {
            throw new RequestException(
                    408, "timeout_exception", "Timed out waiting for completion of task [" + task.id() + "]");
        }
    }

    private Reply describe(List<Task> chosen, String groupBy) {
        ObjectNode json = TreeReply.object();
        ObjectNode byId = TreeReply.object();
        chosen.forEach(task -> byId.set(task.id(), describe(task)));
        switch (groupBy) {
            case "parents" -> json.set("tasks", byId);
            case "none" -> byId.forEach(json.putArray("tasks")::add);
            case "nodes" -> {
                ObjectNode nodes = json.putObject("nodes");
                if (!chosen.isEmpty()) {
                    nodes.putObject(NODE).put("name", NODE).set("tasks", byId);
                }
            }
            default ->
                throw RequestException.illegalArgument(
                        "[group_by] must be one of [nodes], [parents] or [none] but was [" + groupBy + "]");
        }
        return new TreeReply(json);
    }

    private ObjectNode describe(Task task) {
        long millis =
                task.end().state() == Future.State.SUCCESS ? task.end().resultNow() : clock.millis() - task.started();
        ObjectNode json = TreeReply.object()
                .put("node", NODE)
                .put("id", task.number())
                .put("type", "transport")
                .put("action", task.action());
        json.set("status", task.progress().counts(true));
        json.put("description", task.description())
                .put("start_time_in_millis", task.started())
                .put("running_time_in_nanos", TimeUnit.MILLISECONDS.toNanos(millis))
                .put("cancellable", true)
                .putObject("headers");
        return json;
    }
}
