package dev.logbridge.translator.document;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.platform.Metadata;
import dev.logbridge.translator.admin.TreeReply;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The replies of the latest background tasks to end. They outlast a restart, because their callers poll across one. */
final class TaskResults {
    private static final String KIND = "task";
    private static final int MAX_RESULTS = 1000;
    private static final int MAX_CHARACTERS = 8 << 20;

    record Result(String owner, JsonNode reply) {}

    private final Metadata metadata;

    TaskResults(Metadata metadata) {
        this.metadata = metadata;
    }

    Optional<Result> get(String id) {
        return metadata.get(KIND, id)
                .map(json -> Json.parse(json.getBytes(StandardCharsets.UTF_8)).node())
                .map(stored -> new Result(stored.path("owner").asText(), stored.path("reply")));
    }

    /** Ids grow with time, so the first in key order make room. */
    synchronized void put(String id, Result result) {
        String json = TreeReply.object()
                .put("owner", result.owner())
                .set("reply", result.reply())
                .toString();
        var changes = new ArrayList<>(List.of(new Metadata.Change(KIND, id, json)));
        long results = 1;
        long characters = json.length();
        for (Map.Entry<String, String> earlier : metadata.list(KIND).reversed().entrySet()) {
            results++;
            characters += earlier.getValue().length();
            if (results > MAX_RESULTS || characters > MAX_CHARACTERS) {
                changes.add(new Metadata.Change(KIND, earlier.getKey(), null));
            }
        }
        metadata.apply(changes);
    }
}
