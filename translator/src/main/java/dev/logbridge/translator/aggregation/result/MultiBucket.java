package dev.logbridge.translator.aggregation.result;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.util.List;

/**
 * @param header the fields beside {@code buckets}, such as {@code sum_other_doc_count}
 * @param keyed the buckets are written as an object, each under its key's text
 */
public record MultiBucket(String type, Fields header, boolean keyed, List<Bucket> buckets) implements Result {
    public MultiBucket {
        buckets = List.copyOf(buckets);
    }

    public MultiBucket withBuckets(List<Bucket> replaced) {
        return new MultiBucket(type, header, keyed, replaced);
    }

    @Override
    public void writeFields(JsonGenerator json, ReplyStyle style) throws IOException {
        header.write(json);
        if (keyed) {
            json.writeObjectFieldStart("buckets");
        } else {
            json.writeArrayFieldStart("buckets");
        }
        for (Bucket bucket : buckets) {
            if (keyed) {
                json.writeFieldName(bucket.keyText());
            }
            json.writeStartObject();
            bucket.label().write(json);
            json.writeNumberField("doc_count", bucket.docCount());
            bucket.children().writeFields(json, style);
            json.writeEndObject();
        }
        if (keyed) {
            json.writeEndObject();
        } else {
            json.writeEndArray();
        }
    }
}
