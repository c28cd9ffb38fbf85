package dev.logbridge.dsl.document;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.SourceFilter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request for one document.
 *
 * @param type only echoed, for clients that still send one; else null
 * @param routing empty if there is none
 * @param requestedSource null if the request does not mention the source
 * @param version the version that the document must have, or null
 */
public record DocumentGet(
        String index,
        @Nullable String type,
        String id,
        String routing,
        @Nullable SourceFilter requestedSource,
        List<String> storedFields,
        @Nullable Long version) {
    public DocumentGet {
        storedFields = List.copyOf(storedFields);
    }

    /** Asking for stored fields turns the source off, unless it is asked for too. */
    public SourceFilter source() {
        if (requestedSource != null) {
            return requestedSource;
        }
        return storedFields.isEmpty() || storedFields.contains("_source") ? SourceFilter.ALL : SourceFilter.NONE;
    }

    /** Reads the body of {@code _mget}, whose entries fall back on this request's options. */
    public List<DocumentGet> expand(JsonValue json) {
        JsonObject body = json.object();
        var gets = new ArrayList<DocumentGet>();
        body.get("docs").ifPresent(docs -> docs.array().forEach(entry -> gets.add(entry(entry.object()))));
        body.get("ids")
                .ifPresent(ids -> ids.array()
                        .forEach(each -> gets.add(new DocumentGet(
                                index, type, each.text(), routing, requestedSource, storedFields, null))));
        body.finish();
        if (gets.isEmpty()) {
            throw RequestException.validation("no documents to get");
        }
        for (int i = 0; i < gets.size(); i++) {
            if (gets.get(i).index.isEmpty() || gets.get(i).id.isEmpty()) {
                throw RequestException.validation(
                        (gets.get(i).index.isEmpty() ? "index" : "id") + " is missing for doc " + i);
            }
        }
        return gets;
    }

    private DocumentGet entry(JsonObject entry) {
        WriteCondition.isExternal(entry.text("version_type", "internal"));
        var get = new DocumentGet(
                entry.text("_index", index),
                entry.get("_type").map(JsonValue::text).orElse(type),
                entry.text("_id", ""),
                entry.text("routing", routing),
                entry.get("_source").map(SourceFilter::parse).orElse(requestedSource),
                entry.get("stored_fields").map(JsonValue::texts).orElse(storedFields),
                entry.get("version")
                        .map(JsonValue::longValue)
                        .filter(number -> number >= 0)
                        .orElse(null));
        entry.finish();
        return get;
    }
}
