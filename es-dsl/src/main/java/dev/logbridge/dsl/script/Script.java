package dev.logbridge.dsl.script;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A script as a request gave it. Its source is parsed on use, because Elasticsearch reports no error in a script that
 * it does not run.
 *
 * @param params strings, numbers, booleans, nulls, and lists and maps of them
 */
public record Script(String source, Language language, Map<String, @Nullable Object> params) {
    public enum Language {
        PAINLESS,
        EXPRESSION
    }

    public Script {
        params = Collections.unmodifiableMap(new LinkedHashMap<>(params));
    }

    public static Script painless(String source) {
        return new Script(source, Language.PAINLESS, Map.of());
    }

    public static Script parse(JsonValue value) {
        if (!value.isObject()) {
            return painless(value.text());
        }
        JsonObject script = value.object();
        script.refuse("id", "options");
        String source = script.get("source")
                .or(() -> script.get("inline"))
                .map(JsonValue::text)
                .orElseThrow(() -> RequestException.illegalArgument(
                        "must specify either [source] for an inline script or [id] for a stored script"));
        Language language = language(script.text("lang", "painless"));
        var params = new LinkedHashMap<String, @Nullable Object>();
        script.get("params")
                .ifPresent(given -> given.object().rest().forEach((name, param) -> params.put(name, plain(param))));
        script.finish();
        return new Script(source, language, params);
    }

    public Program program() {
        return ProgramParser.parse(this);
    }

    /** A mistake found before the script runs, at an offset in its source. */
    public RequestException compileError(int position, String problem) {
        return error("compile error", position, "illegal_argument_exception", problem);
    }

    public RequestException runtimeError(int position, String type, String problem) {
        return error("runtime error", position, type, problem);
    }

    /** Refuses a construct that is outside the supported subset. */
    public RequestException unsupported(int position, String construct) {
        return RequestException.unsupported(construct + " in a script, at offset " + position)
                .with("script", source);
    }

    private RequestException error(String phase, int position, String type, String problem) {
        return new RequestException(400, "script_exception", phase)
                .with("script", source)
                .with("lang", language.name().toLowerCase(Locale.ROOT))
                .causedBy(new RequestException(400, type, problem + " at offset " + position));
    }

    private static Language language(String name) {
        return switch (name) {
            case "painless" -> Language.PAINLESS;
            case "expression" -> Language.EXPRESSION;
            case "mustache" -> throw RequestException.unsupported("the script language [mustache]");
            default -> throw RequestException.illegalArgument("script_lang not supported [" + name + "]");
        };
    }

    private static @Nullable Object plain(JsonValue value) {
        JsonNode node = value.node();
        return node.isNull() ? null : Json.MAPPER.convertValue(node, Object.class);
    }
}
