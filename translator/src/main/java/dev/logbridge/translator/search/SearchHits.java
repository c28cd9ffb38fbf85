package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The value of a reply's {@code hits} key. */
public record SearchHits(@Nullable Total total, @Nullable Float maxScore, List<SearchHit> hits) implements Reply {
    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        if (total != null) {
            json.writeFieldName("total");
            total.writeTo(json, style);
        } else if (style.totalHitsAsNumber()) {
            json.writeNumberField("total", -1);
        }
        json.writeFieldName("max_score");
        SearchHit.writeScore(json, maxScore);
        json.writeArrayFieldStart("hits");
        for (SearchHit hit : hits) {
            hit.writeTo(json, style);
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
