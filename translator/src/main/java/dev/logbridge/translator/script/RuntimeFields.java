package dev.logbridge.translator.script;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.script.RuntimeField;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.index.FieldValues;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compiles the runtime fields of one request, each after those that it reads. */
final class RuntimeFields {
    /** Elasticsearch's own limit on fields that read one another. */
    private static final int MAX_CHAIN = 5;

    private final Map<String, RuntimeField> pending = new LinkedHashMap<>();
    private final List<String> inProgress = new ArrayList<>();
    private Targets targets;

    RuntimeFields(List<RuntimeField> fields, Targets targets) {
        fields.forEach(field -> pending.put(field.name(), field));
        this.targets = targets;
    }

    Targets compileAll() {
        List.copyOf(pending.keySet()).forEach(this::withField);
        return targets;
    }

    private Targets withField(String name) {
        RuntimeField field = pending.get(name);
        if (field == null) {
            return targets;
        }
        if (inProgress.contains(name) || inProgress.size() > MAX_CHAIN) {
            throw RequestException.illegalArgument("Cyclic or too deep dependency detected while resolving runtime "
                    + "fields: " + String.join(" -> ", inProgress) + " -> " + name);
        }
        inProgress.add(name);
        FieldKind kind = FieldKind.valueOf(field.type().name());
        Expression values = valuesOrRefusal(field, kind.storedAs().valueType());
        inProgress.removeLast();
        pending.remove(name);
        targets = targets.withRuntimeField(FieldMapping.runtime(name, kind, field.format(), values));
        return targets;
    }

    /** Kibana sends every runtime field with every request, so a refusal waits until the field is read. */
    private Expression valuesOrRefusal(RuntimeField field, ValueType type) {
        try {
            Script script = field.script();
            return script == null ? storedValues(field, type) : emitted(script, type);
        } catch (RequestException e) {
            if (!e.isRefusal()) {
                throw e;
            }
            return Expressions.failure(type, e.reason());
        }
    }

    private Expression storedValues(RuntimeField field, ValueType type) {
        String name = field.name();
        boolean isText = targets.field(name)
                .filter(mapped -> mapped.kind().family() == FieldKind.Family.TEXT)
                .isPresent();
        return (isText ? Optional.<FieldValues>empty() : targets.values(name))
                .map(FieldValues::expression)
                .filter(values -> values.type() == type)
                .orElseThrow(() -> RequestException.unsupported(
                        "the runtime field [" + name + "], which has no script and no mapped field of its type"));
    }

    private Expression emitted(Script script, ValueType type) {
        var compilation = new Compilation(script, new DocValues(this::withField), targets.now());
        List<Symbol> emitted = compilation.emitted().stream()
                .map(emit -> compilation.at(
                        0, () -> compilation.branches().choose(emit.condition(), emit.value(), Symbol.NULL)))
                .toList();
        Symbol all = compilation.at(0, () -> compilation.branches().checked(new Symbol.Items(emitted)));
        Kind wanted = switch (type) {
            case LONG -> Kind.LONG;
            case DOUBLE -> Kind.DOUBLE;
            case BOOLEAN -> Kind.BOOLEAN;
            case STRING, IP -> Kind.STRING;
        };
        return ScriptValues.flatten(
                script,
                all,
                type,
                single -> {
                    wanted.checkAccepts(single.simpleKind(), false);
                    return ScriptValues.convert(single, type);
                },
                new Expression.Nothing(type));
    }
}
