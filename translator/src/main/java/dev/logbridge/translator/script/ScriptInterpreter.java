package dev.logbridge.translator.script;

import dev.logbridge.dsl.script.Program;
import dev.logbridge.dsl.script.Script;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs a script on values that are at hand, by walking its tree. One instance serves any number of threads. */
public final class ScriptInterpreter {
    private final Script script;
    private final Program program;

    private ScriptInterpreter(Script script, Program program) {
        this.script = script;
        this.program = program;
    }

    /** Parses the script, and checks that it names no variables but {@code params} and these. */
    public static ScriptInterpreter of(Script script, String... variables) {
        Program program = script.program();
        Declarations.check(script, program, Set.of(variables));
        return new ScriptInterpreter(script, program);
    }

    /** @param variables maps and lists among them may be changed by the script */
    public @Nullable Object run(Map<String, ?> variables) {
        return run(variables, Map.of());
    }

    public @Nullable Object run(Map<String, ?> variables, Map<String, ?> extraParams) {
        // A copy, because a script may store a parameter in a document and then change it.
        Map<Object, @Nullable Object> params = copyOf(script.params());
        params.putAll(extraParams);
        var all = new HashMap<String, @Nullable Object>(variables);
        all.put("params", params);
        return new Interpretation(script, program).run(all);
    }

    private static Map<Object, @Nullable Object> copyOf(Map<?, ?> map) {
        var copy = new LinkedHashMap<Object, @Nullable Object>();
        map.forEach((key, value) -> copy.put(key, copy(value)));
        return copy;
    }

    private static @Nullable Object copy(@Nullable Object value) {
        return switch (value) {
            case Map<?, ?> map -> copyOf(map);
            case List<?> list -> {
                var copy = new ArrayList<@Nullable Object>();
                list.forEach(element -> copy.add(copy(element)));
                yield copy;
            }
            case null, default -> value;
        };
    }
}
