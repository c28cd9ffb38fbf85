package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The reply to a search. */
record SearchResponse(
        long took,
        Shards shards,
        Findings findings,
        @Nullable String scrollId,
        @Nullable String pitId) implements Reply {
    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        writeFields(json, style);
        json.writeEndObject();
    }

    void writeFields(JsonGenerator json, ReplyStyle style) throws IOException {
        if (scrollId != null) {
            json.writeStringField("_scroll_id", scrollId);
        }
        if (pitId != null) {
            json.writeStringField("pit_id", pitId);
        }
        json.writeNumberField("took", took);
        json.writeBooleanField("timed_out", findings.timedOut());
        writeTerminatedEarly(json);
        shards.writeField(json);
        shards.reach().writeClusters(json);
        json.writeFieldName("hits");
        findings.hits().writeTo(json, style);
        Reply aggregations = findings.aggregations();
        if (aggregations != null) {
            json.writeFieldName("aggregations");
            aggregations.writeTo(json, style);
        }
    }

    boolean isPartial() {
        return findings.timedOut() || shards.arePartial();
    }

    Reply asCount() {
        long count = Objects.requireNonNull(findings.hits().total()).value();
        return (json, _) -> {
            json.writeStartObject();
            writeTerminatedEarly(json);
            json.writeNumberField("count", count);
            shards.writeField(json);
            json.writeEndObject();
        };
    }

    private void writeTerminatedEarly(JsonGenerator json) throws IOException {
        Boolean terminatedEarly = findings.terminatedEarly();
        if (terminatedEarly != null) {
            json.writeBooleanField("terminated_early", terminatedEarly);
        }
    }
}
