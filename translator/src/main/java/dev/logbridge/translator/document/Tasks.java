package dev.logbridge.translator.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Metadata;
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
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Changes by query that are running, and the way to the results of those that ran in the background. */
public final class Tasks implements AutoCloseable {
    private static final String NODE = "logbridge";
    private static final int MAX_RUNNING = 64;
    private static final System.Logger LOG = System.getLogger(Tasks.class.getName());

    /** @param end completes once the result, if it is to be kept, is on disk */
    private record Task(
            long number,
            String owner,
            String action,
            String description,
            long started,
            ByQueryProgress progress,
            CompletableFuture<Ending> end) {
        String id() {
            return NODE + ":" + number;
        }
    }

    private record Ending(long millis, @Nullable RequestException failure) {}

    private final Clock clock;
    private final TaskResults results;
    private final Map<String, Task> tasks = new LinkedHashMap<>();
    private long nextNumber;
    private volatile boolean closing;

    Tasks(Metadata metadata, Clock clock) {
        this.clock = clock;
        results = new TaskResults(metadata);
        // Numbers start from the time, so that an id is not given again after a restart.
        nextNumber = clock.millis();
    }

    Reply run(String action, String description, ByQueryProgress progress, boolean wait, Runnable work) {
        Task task = register(action, description, progress);
        Errand errand = Errand.current().detached();
        Thread.startVirtualThread(() -> {
            Ending ending = perform(task, () -> errand.run(work));
            try {
                if (!wait) {
                    results.put(task.id(), new TaskResults.Result(task.owner(), report(task, ending)));
                }
            } catch (RuntimeException e) {
                LOG.log(System.Logger.Level.WARNING, "The result of task " + task.id() + " could not be stored", e);
            } finally {
                forget(task.id());
                task.end().complete(ending);
            }
        });
        if (!wait) {
            return new TreeReply(TreeReply.object().put("task", task.id()));
        }
        Ending ending = task.end().join();
        if (ending.failure() != null) {
            throw ending.failure();
        }
        return progress.reply(ending.millis());
    }

    private Ending perform(Task task, Runnable work) {
        RequestException failure = null;
        try {
            work.run();
            // A UI takes a task that ended without an error for a finished migration.
            if (closing && task.progress().isCancelled()) {
                failure = new RequestException(
                        503, "node_closed_exception", "the gateway stopped before task [" + task.id() + "] ended");
            }
        } catch (RuntimeException | Error e) {
            failure = Failures.of(e);
        }
        return new Ending(clock.millis() - task.started(), failure);
    }

    /** @param patience how long to wait for the task to end, or null to answer at once */
    public Reply get(String id, @Nullable Duration patience) {
        return new TreeReply(find(id).map(task -> report(task, patience == null ? null : await(task, patience)))
                .orElseGet(() -> stored(id)));
    }

    /** @param ending null while the task runs */
    private JsonNode report(Task task, @Nullable Ending ending) {
        ObjectNode json = TreeReply.object().put("completed", ending != null);
        json.set("task", describe(task));
        RequestException failure = ending == null ? null : ending.failure();
        if (failure != null) {
            json.set("error", TreeReply.treeOf(out -> Failures.write(out, failure)));
        } else if (ending != null) {
            json.set("response", task.progress().summary(ending.millis(), true));
        }
        return json;
    }

    /** @param actions patterns; none match every task */
    public Reply list(List<String> actions, String groupBy) {
        return describe(running(actions), groupBy);
    }

    public Reply cancel(Optional<String> id, List<String> actions) {
        List<Task> chosen = id.map(one -> find(one).stream().toList()).orElseGet(() -> running(actions));
        if (chosen.isEmpty()) {
            id.ifPresent(this::stored);
        }
        chosen.forEach(task -> task.progress().cancel());
        return describe(chosen, "nodes");
    }

    @Override
    public void close() {
        closing = true;
        List<Task> running = running(List.of());
        running.forEach(task -> task.progress().cancel());
        running.forEach(task -> task.end().join());
    }

    private synchronized Task register(String action, String description, ByQueryProgress progress) {
        if (running(List.of()).size() >= MAX_RUNNING) {
            throw new RequestException(
                    429, "es_rejected_execution_exception", MAX_RUNNING + " tasks are running already");
        }
        String owner = Clearance.current().caller().name();
        var task =
                new Task(nextNumber++, owner, action, description, clock.millis(), progress, new CompletableFuture<>());
        tasks.put(task.id(), task);
        return task;
    }

    private synchronized void forget(String id) {
        tasks.remove(id);
    }

    private synchronized List<Task> running(List<String> actions) {
        return tasks.values().stream()
                .filter(task -> isVisible(task.owner()))
                .filter(task -> actions.isEmpty()
                        || actions.stream().anyMatch(pattern -> Wildcards.matches(pattern, task.action())))
                .toList();
    }

    private synchronized Optional<Task> find(String id) {
        if (!id.matches("[^:]+:-?\\d+")) {
            throw RequestException.illegalArgument("malformed task id " + id);
        }
        return Optional.ofNullable(tasks.get(id)).filter(task -> isVisible(task.owner()));
    }

    private JsonNode stored(String id) {
        return results.get(id)
                .filter(result -> isVisible(result.owner()))
                .orElseThrow(() -> new RequestException(
                        404,
                        "resource_not_found_exception",
                        "task [" + id + "] isn't running and hasn't stored its results"))
                .reply();
    }

    private static boolean isVisible(String owner) {
        Caller caller = Clearance.current().caller();
        return owner.equals(caller.name()) || caller.mayManage();
    }

    private static Ending await(Task task, Duration patience) {
        try {
            return task.end()
                    .copy()
                    .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException _) {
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
        long millis = clock.millis() - task.started();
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
