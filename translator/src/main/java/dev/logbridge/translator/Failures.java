package dev.logbridge.translator;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.PlatformException;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** The one place where failures become Elasticsearch errors, for whole requests and for their items. */
public final class Failures {
    /** The detail of a 429 that says how long to wait, where that is known. */
    public static final String RETRY_AFTER = "retry_after_seconds";

    private static final System.Logger LOG = System.getLogger(Failures.class.getName());

    private Failures() {}

    /** Anything that no caller could have caused is logged, and reported as a 500. */
    public static RequestException of(Throwable failure) {
        return switch (failure) {
            case RequestException known -> known;
            case PlatformException known -> of(known);
            case CompletionException _, ExecutionException _
            when failure.getCause() instanceof Throwable cause -> of(cause);
            case StackOverflowError _ -> RequestException.illegalArgument("the request is nested too deeply");
            case OutOfMemoryError _ ->
                new RequestException(429, "circuit_breaking_exception", "the gateway has no memory for this request");
            default -> internal(failure);
        };
    }

    private static RequestException of(PlatformException failure) {
        String reason = String.valueOf(failure.getMessage());
        return switch (failure.kind()) {
            case OVERLOADED -> {
                var rejected = new RequestException(429, "es_rejected_execution_exception", reason);
                long seconds = Math.ceilDiv(failure.retryAfter().toMillis(), 1000);
                yield seconds == 0 ? rejected : rejected.with(RETRY_AFTER, Long.toString(seconds));
            }
            case CANCELLED -> new RequestException(400, "task_cancelled_exception", reason);
            case UNAVAILABLE, STORE_REFUSED -> new RequestException(503, "unavailable_shards_exception", reason);
            case TIMED_OUT -> new RequestException(504, "timeout_exception", reason);
            case TOO_MANY_GROUPS -> new RequestException(503, "too_many_buckets_exception", reason).inSearchPhase();
            case TOO_LARGE, NO_MEMORY -> new RequestException(429, "circuit_breaking_exception", reason);
            case EVALUATION_FAILED ->
                new RequestException(400, "script_exception", "runtime error")
                        .causedBy(new RequestException(400, "illegal_state_exception", reason))
                        .inSearchPhase();
            case NAMESPACE_DELETED -> new RequestException(404, "index_not_found_exception", reason);
            case INTERNAL -> internal(failure);
        };
    }

    private static RequestException internal(Throwable failure) {
        LOG.log(System.Logger.Level.ERROR, "A request failed", failure);
        return new RequestException(500, "exception", failure.toString());
    }

    /** The whole body of a failed request. */
    public static Reply reply(RequestException failure) {
        return new ErrorReply(failure);
    }

    /** Writes one error object, as a bulk item carries it. */
    public static void write(JsonGenerator json, RequestException failure) throws IOException {
        json.writeStartObject();
        writeSummary(json, failure);
        writeCause(json, failure);
        json.writeEndObject();
    }

    /** Writes one error object with its {@code root_cause}, as a request or an item of a multi-search carries it. */
    public static void writeWithRootCause(JsonGenerator json, RequestException failure) throws IOException {
        RequestException root = failure.rootCause();
        json.writeStartObject();
        json.writeArrayFieldStart("root_cause");
        json.writeStartObject();
        writeSummary(json, root);
        json.writeEndObject();
        json.writeEndArray();
        writeSummary(json, failure);
        if (root != failure) {
            writeFailedShard(json, root);
        }
        writeCause(json, failure);
        json.writeEndObject();
    }

    /** Kibana and Grafana show the reason that they find here. */
    private static void writeFailedShard(JsonGenerator json, RequestException reason) throws IOException {
        json.writeBooleanField("grouped", true);
        json.writeArrayFieldStart("failed_shards");
        json.writeStartObject();
        json.writeNumberField("shard", 0);
        json.writeStringField("index", reason.details().get("index"));
        json.writeFieldName("reason");
        write(json, reason);
        json.writeEndObject();
        json.writeEndArray();
    }

    private static void writeSummary(JsonGenerator json, RequestException failure) throws IOException {
        json.writeStringField("type", failure.type());
        json.writeStringField("reason", failure.reason());
        for (Map.Entry<String, String> detail : failure.details().entrySet()) {
            json.writeStringField(detail.getKey(), detail.getValue());
        }
    }

    private static void writeCause(JsonGenerator json, RequestException failure) throws IOException {
        RequestException cause = failure.cause();
        if (cause != null) {
            json.writeFieldName("caused_by");
            write(json, cause);
        }
    }

    private record ErrorReply(RequestException failure) implements Reply {
        @Override
        public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
            json.writeStartObject();
            json.writeFieldName("error");
            writeWithRootCause(json, failure);
            json.writeNumberField("status", failure.status());
            json.writeEndObject();
        }

        @Override
        public int status() {
            return failure.status();
        }
    }
}
