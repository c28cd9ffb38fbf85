package dev.logbridge.translator.document;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.search.SourceFilter;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.admin.StatusReply;
import dev.logbridge.translator.search.SourceWriter;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The replies to writes. Names are encoded once, because a bulk reply repeats them for every item. */
final class WriteReplies {
    private static final SerializedString INDEX = new SerializedString("_index");
    private static final SerializedString TYPE = new SerializedString("_type");
    private static final SerializedString ID = new SerializedString("_id");
    private static final SerializedString VERSION = new SerializedString("_version");
    private static final SerializedString RESULT = new SerializedString("result");
    private static final SerializedString SHARDS = new SerializedString("_shards");
    private static final SerializedString SEQUENCE_NUMBER = new SerializedString("_seq_no");
    private static final SerializedString PRIMARY_TERM = new SerializedString("_primary_term");
    private static final SerializedString STATUS = new SerializedString("status");
    private static final List<SerializedString> USUAL_SHARDS =
            IntStream.range(0, 4).mapToObj(WriteReplies::shards).toList();

    private WriteReplies() {}

    /** Shippers search this reply as text, so its keys keep Elasticsearch's order. */
    static Reply bulk(DocumentWriter.Applied applied, Refresh refresh, long tookMillis) {
        List<WriteOutcome> outcomes = applied.outcomes();
        boolean errors = outcomes.stream().anyMatch(WriteOutcome.Failed.class::isInstance);
        return (json, style) -> {
            json.writeStartObject();
            json.writeNumberField("took", tookMillis);
            if (applied.ingestMillis().isPresent()) {
                json.writeNumberField("ingest_took", applied.ingestMillis().getAsLong());
            }
            json.writeBooleanField("errors", errors);
            json.writeArrayFieldStart("items");
            for (WriteOutcome outcome : outcomes) {
                json.writeStartObject();
                json.writeObjectFieldStart(outcome.action().kind().label());
                writeItem(json, style, outcome, refresh);
                json.writeEndObject();
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        };
    }

    static Reply single(WriteOutcome outcome, Refresh refresh) {
        return switch (outcome) {
            case WriteOutcome.Failed failed -> throw failed.failure();
            case WriteOutcome.Done done ->
                new StatusReply(done.result().status(), (json, style) -> {
                    json.writeStartObject();
                    writeDone(json, style, done, refresh);
                    json.writeEndObject();
                });
        };
    }

    static void writeIdentity(
            JsonGenerator json, ReplyStyle style, String index, @Nullable String type, @Nullable String id)
            throws IOException {
        json.writeFieldName(INDEX);
        json.writeString(index);
        if (style.documentTypes()) {
            json.writeFieldName(TYPE);
            json.writeString(type);
        }
        json.writeFieldName(ID);
        json.writeString(id);
    }

    static void writeOperation(JsonGenerator json, long operation) throws IOException {
        if (operation >= 0) {
            json.writeFieldName(SEQUENCE_NUMBER);
            json.writeNumber(operation);
            json.writeFieldName(PRIMARY_TERM);
            json.writeNumber(DocumentErrors.PRIMARY_TERM);
        }
    }

    private static void writeItem(JsonGenerator json, ReplyStyle style, WriteOutcome outcome, Refresh refresh)
            throws IOException {
        switch (outcome) {
            case WriteOutcome.Done done -> {
                writeDone(json, style, done, refresh);
                json.writeFieldName(STATUS);
                json.writeNumber(done.result().status());
            }
            case WriteOutcome.Failed(WriteAction action, String index, RequestException failure) -> {
                writeIdentity(json, style, index, action.type(), action.id());
                json.writeNumberField("status", failure.status());
                json.writeFieldName("error");
                Failures.write(json, failure);
            }
        }
    }

    private static void writeDone(JsonGenerator json, ReplyStyle style, WriteOutcome.Done done, Refresh refresh)
            throws IOException {
        writeIdentity(json, style, done.index(), done.action().type(), done.id());
        json.writeFieldName(VERSION);
        json.writeNumber(done.version());
        json.writeFieldName(RESULT);
        json.writeString(done.result().label());
        if (refresh == Refresh.FORCE && done.copies() > 0) {
            json.writeBooleanField("forced_refresh", true);
        }
        json.writeFieldName(SHARDS);
        json.writeRawValue(
                done.copies() < USUAL_SHARDS.size() ? USUAL_SHARDS.get(done.copies()) : shards(done.copies()));
        writeOperation(json, done.operation());
        byte[] source = done.source();
        if (source != null) {
            json.writeObjectFieldStart("get");
            writeOperation(json, done.operation());
            json.writeBooleanField("found", true);
            writeSource(json, source);
            json.writeEndObject();
        }
    }

    static void writeSource(JsonGenerator json, byte[] source) throws IOException {
        json.writeFieldName("_source");
        SourceWriter.of(SourceFilter.ALL).write(json, source);
    }

    private static SerializedString shards(int copies) {
        return new SerializedString(
                "{\"total\":" + copies + ",\"successful\":" + Math.min(copies, 1) + ",\"failed\":0}");
    }
}
