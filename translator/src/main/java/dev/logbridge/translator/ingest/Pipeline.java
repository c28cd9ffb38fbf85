package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.script.ScriptInterpreter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Processors in order, and what to do when one fails. */
record Pipeline(String id, List<Step> steps, List<Step> onFailure, JsonValue definition) {
    /** A processor with the options that every processor has. */
    record Step(
            String type,
            @Nullable String tag,
            @Nullable String description,
            @Nullable Condition condition,
            Processor processor,
            boolean ignoreFailure,
            List<Step> onFailure) {}

    record Condition(String source, ScriptInterpreter script) {
        boolean holdsFor(IngestDocument document) {
            if (script.run(Map.of("ctx", document.context())) instanceof Boolean holds) {
                return holds;
            }
            throw RequestException.illegalArgument("the condition [" + source + "] did not give a boolean");
        }
    }

    enum Status {
        SUCCESS,
        ERROR,
        ERROR_IGNORED,
        SKIPPED,
        DROPPED
    }

    /** Told of each step as it ends. */
    @FunctionalInterface
    interface Observer {
        void after(Step step, Status status, @Nullable RequestException failure);
    }

    private static final int MAX_NESTING = 100;

    /** A failure, and the step that it came from. */
    private record Failure(Step step, RequestException error) {}

    void run(IngestDocument document) {
        if (!document.runningPipelines().add(id) || document.runningPipelines().size() > MAX_NESTING) {
            throw new RequestException(400, "illegal_state_exception", "Cycle detected for pipeline: " + id);
        }
        Object outer = document.ingest().put("pipeline", id);
        try {
            Failure failure = recover(run(steps, document), onFailure, document);
            if (failure != null) {
                throw failure.error();
            }
        } finally {
            document.runningPipelines().remove(id);
            document.ingest().compute("pipeline", (_, _) -> outer);
        }
    }

    private @Nullable Failure run(List<Step> sequence, IngestDocument document) {
        for (Step step : sequence) {
            Failure failure = recover(attempt(step, document), step.onFailure(), document);
            if (failure != null || document.isDropped()) {
                return failure;
            }
        }
        return null;
    }

    private static @Nullable Failure attempt(Step step, IngestDocument document) {
        Observer observer = document.observer();
        try {
            Condition condition = step.condition();
            if (condition != null && !condition.holdsFor(document)) {
                observer.after(step, Status.SKIPPED, null);
                return null;
            }
            step.processor().apply(document);
            observer.after(step, document.isDropped() ? Status.DROPPED : Status.SUCCESS, null);
            return null;
        } catch (RequestException e) {
            // What Logbridge cannot do must not pass for a fault of the log.
            if (e.isRefusal()) {
                throw e;
            }
            observer.after(step, step.ignoreFailure() ? Status.ERROR_IGNORED : Status.ERROR, e);
            return step.ignoreFailure() ? null : new Failure(step, e);
        }
    }

    private @Nullable Failure recover(@Nullable Failure failure, List<Step> handlers, IngestDocument document) {
        if (failure == null || handlers.isEmpty()) {
            return failure;
        }
        var details = new HashMap<String, @Nullable Object>();
        details.put(
                "on_failure_message",
                Objects.requireNonNullElse(failure.error().cause(), failure.error())
                        .reason());
        details.put("on_failure_processor_type", failure.step().type());
        details.put("on_failure_processor_tag", failure.step().tag());
        details.put("on_failure_pipeline", id);
        document.ingest().putAll(details);
        try {
            return run(handlers, document);
        } finally {
            document.ingest().keySet().removeAll(details.keySet());
        }
    }
}
