package dev.logbridge.translator.document;

import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.translator.ingest.Sources;
import dev.logbridge.translator.script.ScriptInterpreter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code ctx} that an update script reads and changes. */
final class ScriptContext {
    private final Map<String, @Nullable Object> context = new HashMap<>();

    ScriptContext(String index, StoredLog log, String operation, long now) {
        context.put("_index", index);
        context.put("_type", WriteAction.DEFAULT_TYPE);
        context.put("_id", log.id());
        context.put("_version", log.version());
        context.put("_routing", log.routing().isEmpty() ? null : log.routing());
        context.put("_source", Sources.read(log.source()));
        context.put("_now", now);
        context.put("op", operation);
    }

    void run(ScriptInterpreter script) {
        script.run(Map.of("ctx", context));
    }

    String operation() {
        return String.valueOf(context.get("op"));
    }

    @Nullable
    String text(String key) {
        return Objects.toString(context.get(key), null);
    }

    byte[] source() {
        return Sources.write(context.get("_source"));
    }
}
