package dev.logbridge.translator.direct;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.translator.Reply;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Logs that pass a filter, sorted and paged. */
final class RawRequest {
    private static final int WINDOW = 10_000;

    private RawRequest() {}

    static Reply run(JsonObject request, Scope scope) {
        var query = new RawQuery(
                scope.targets().namespaces(),
                scope.wholeFilter(request),
                List.of(),
                Scope.sort(request, field -> scope.values(field).values()),
                List.of(),
                Scope.count(request, "offset", 0, WINDOW),
                Scope.count(request, "limit", 100, WINDOW));
        request.finish();
        View view = scope.targets().view();
        List<Hit> hits = view.find(query);
        List<StoredLog> logs = view.fetch(hits);
        return (json, _) -> {
            json.writeStartObject();
            json.writeArrayFieldStart("logs");
            for (int i = 0; i < hits.size(); i++) {
                json.writeStartObject();
                json.writeStringField("namespace", hits.get(i).namespace().name());
                json.writeStringField("id", logs.get(i).id());
                json.writeFieldName("source");
                json.writeRawValue(new String(logs.get(i).source(), StandardCharsets.UTF_8));
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        };
    }
}
