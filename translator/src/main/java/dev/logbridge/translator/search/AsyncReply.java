package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The state of an asynchronous search.
 *
 * @param id null if the search is not kept
 * @param response null while it runs, and if it failed
 */
public record AsyncReply(
        @Nullable String id,
        long startedAt,
        long expiresAt,
        @Nullable Reply response,
        @Nullable RequestException failure)
        implements Reply {
    /** There are no partial results, but clients expect the shape of some. */
    private static final Reply NOTHING_YET = new SearchResponse(
            0, Shards.of(List.of()), Findings.of(new SearchHits(new Total(0, false), null, List.of())), null, null);

    public boolean isRunning() {
        return response == null && failure == null;
    }

    @Override
    public int status() {
        return failure == null ? 200 : failure.status();
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        writeState(json);
        json.writeFieldName("response");
        Objects.requireNonNullElse(response, NOTHING_YET).writeTo(json, style);
        if (failure != null) {
            json.writeFieldName("error");
            Failures.writeWithRootCause(json, failure);
        }
        json.writeEndObject();
    }

    /** The reply of {@code _async_search/status}, which leaves the results out. */
    public Reply withoutResults() {
        Shards shards = response instanceof SearchResponse done ? done.shards() : Shards.of(List.of());
        return (json, _) -> {
            json.writeStartObject();
            writeState(json);
            shards.writeField(json);
            if (!isRunning()) {
                json.writeNumberField("completion_status", status());
            }
            json.writeEndObject();
        };
    }

    private void writeState(JsonGenerator json) throws IOException {
        if (id != null) {
            json.writeStringField("id", id);
        }
        json.writeBooleanField("is_partial", !(response instanceof SearchResponse done) || done.isPartial());
        json.writeBooleanField("is_running", isRunning());
        json.writeNumberField("start_time_in_millis", startedAt);
        json.writeNumberField("expiration_time_in_millis", expiresAt);
    }
}
