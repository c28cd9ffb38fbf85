package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.search.HitOptions;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One hit, ready to write. The fetcher fills in its parts before anything else sees it. */
public final class SearchHit implements Reply {
    private final HitOptions options;
    private final String index;
    private final StoredLog log;
    private final @Nullable Float score;
    private final List<Value> sortValues;

    @Nullable
    Reply nestedIdentity;

    byte @Nullable [] source;
    Map<String, Reply> fields = Map.of();
    Map<String, List<String>> highlight = Map.of();
    List<String> ignoredFields = List.of();
    List<String> matchedQueries = List.of();
    private Map<String, SearchHits> innerHits = Map.of();

    SearchHit(HitOptions options, String index, StoredLog log, @Nullable Float score, List<Value> sortValues) {
        this.options = options;
        this.index = index;
        this.log = log;
        this.score = score;
        this.sortValues = sortValues;
    }

    @Nullable
    Float score() {
        return score;
    }

    StoredLog log() {
        return log;
    }

    void addInnerHits(String name, SearchHits hits) {
        var extended = new LinkedHashMap<>(innerHits);
        extended.put(name, hits);
        innerHits = extended;
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        writeIdentity(json, style);
        if (source != null) {
            json.writeFieldName("_source");
            json.writeRawValue(new RawJson(source));
        }
        writeObject(json, "fields", fields, values -> values.writeTo(json, style));
        writeObject(json, "highlight", highlight, fragments -> writeTexts(json, fragments));
        if (!sortValues.isEmpty()) {
            json.writeArrayFieldStart("sort");
            for (Value value : sortValues) {
                writeSortValue(json, value);
            }
            json.writeEndArray();
        }
        if (!matchedQueries.isEmpty()) {
            json.writeFieldName("matched_queries");
            writeTexts(json, matchedQueries);
        }
        writeObject(json, "inner_hits", innerHits, hits -> {
            json.writeStartObject();
            json.writeFieldName("hits");
            hits.writeTo(json, style);
            json.writeEndObject();
        });
        json.writeEndObject();
    }

    private void writeIdentity(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStringField("_index", index);
        if (style.documentTypes()) {
            json.writeStringField("_type", "_doc");
        }
        if (options.identified()) {
            json.writeStringField("_id", log.id());
        }
        if (nestedIdentity != null) {
            json.writeFieldName("_nested");
            nestedIdentity.writeTo(json, style);
        }
        if (options.version()) {
            json.writeNumberField("_version", log.version());
        }
        if (options.seqNoPrimaryTerm()) {
            json.writeNumberField("_seq_no", log.operation());
            json.writeNumberField("_primary_term", 1);
        }
        json.writeFieldName("_score");
        writeScore(json, score);
        if (options.identified() && nestedIdentity == null && !log.routing().isEmpty()) {
            json.writeStringField("_routing", log.routing());
        }
        if (options.identified() && !ignoredFields.isEmpty()) {
            json.writeFieldName("_ignored");
            writeTexts(json, ignoredFields);
        }
    }

    static void writeScore(JsonGenerator json, @Nullable Float score) throws IOException {
        if (score == null) {
            json.writeNull();
        } else if (score == 1f) {
            json.writeNumber("1.0");
        } else {
            json.writeNumber(score);
        }
    }

    private static void writeSortValue(JsonGenerator json, Value value) throws IOException {
        switch (value) {
            case Value.Whole(long whole) -> json.writeNumber(whole);
            case Value.Real(double real) -> json.writeNumber(real);
            case Value.Text(String text) -> json.writeString(text);
            case Value.None _ -> json.writeNull();
            case Value.Bool _, Value.Address _, Value.Many _ -> throw new IllegalStateException("unprinted: " + value);
        }
    }

    private static void writeTexts(JsonGenerator json, List<String> texts) throws IOException {
        json.writeStartArray();
        for (String text : texts) {
            json.writeString(text);
        }
        json.writeEndArray();
    }

    private interface EntryWriter<T> {
        void write(T value) throws IOException;
    }

    private static <T> void writeObject(JsonGenerator json, String key, Map<String, T> entries, EntryWriter<T> writer)
            throws IOException {
        if (entries.isEmpty()) {
            return;
        }
        json.writeObjectFieldStart(key);
        for (Map.Entry<String, T> entry : entries.entrySet()) {
            json.writeFieldName(entry.getKey());
            writer.write(entry.getValue());
        }
        json.writeEndObject();
    }
}
