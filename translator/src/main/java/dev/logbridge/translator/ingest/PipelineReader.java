package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.translator.script.ScriptInterpreter;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Builds a pipeline from its definition. A processor that Logbridge lacks is refused here, and not at the first log. */
final class PipelineReader {
    private final Function<String, Optional<Pipeline>> stored;
    private final Clock clock;

    PipelineReader(Function<String, Optional<Pipeline>> stored, Clock clock) {
        this.stored = stored;
        this.clock = clock;
    }

    Pipeline read(String id, JsonValue json) {
        JsonObject body = json.object();
        body.ignore("description", "version", "_meta");
        JsonValue processors = body.get("processors")
                .orElseThrow(
                        () -> new RequestException(400, "parse_exception", "[processors] required property is missing")
                                .with("property_name", "processors"));
        var pipeline = new Pipeline(id, steps(processors), handlers(body), json);
        Set<String> unknown = body.rest().keySet();
        if (!unknown.isEmpty()) {
            throw new RequestException(
                    400,
                    "parse_exception",
                    "pipeline [" + id + "] doesn't support one or more provided configuration parameters " + unknown);
        }
        return pipeline;
    }

    private List<Pipeline.Step> steps(JsonValue list) {
        return list.array().stream()
                .flatMap(entry -> entry.object().rest().entrySet().stream())
                .map(entry -> step(
                        new ProcessorOptions(entry.getKey(), entry.getValue().object())))
                .toList();
    }

    private List<Pipeline.Step> handlers(JsonObject owner) {
        Optional<List<Pipeline.Step>> handlers = owner.get("on_failure").map(this::steps);
        if (handlers.filter(List::isEmpty).isPresent()) {
            throw new RequestException(400, "parse_exception", "[on_failure] processors list cannot be empty");
        }
        return handlers.orElse(List.of());
    }

    private Pipeline.Step step(ProcessorOptions options) {
        JsonObject json = options.json();
        var step = new Pipeline.Step(
                options.type(),
                json.get("tag").map(JsonValue::text).orElse(null),
                json.get("description").map(JsonValue::text).orElse(null),
                json.get("if")
                        .map(Script::parse)
                        .map(script -> new Pipeline.Condition(script.source(), ScriptInterpreter.of(script, "ctx")))
                        .orElse(null),
                processor(options),
                options.flag("ignore_failure"),
                handlers(json));
        options.finish();
        return step;
    }

    private Processor processor(ProcessorOptions options) {
        return switch (options.type()) {
            case "set" -> FieldProcessors.set(options);
            case "append" -> FieldProcessors.append(options);
            case "remove" -> FieldProcessors.remove(options);
            case "rename" -> FieldProcessors.rename(options);
            case "convert" -> ValueProcessors.convert(options);
            case "json" -> ValueProcessors.json(options);
            case "split" -> ValueProcessors.split(options);
            case "gsub" -> ValueProcessors.gsub(options);
            case "trim" -> ValueProcessors.eachString(options, String::trim);
            case "lowercase" -> ValueProcessors.eachString(options, text -> text.toLowerCase(Locale.ROOT));
            case "uppercase" -> ValueProcessors.eachString(options, text -> text.toUpperCase(Locale.ROOT));
            case "date" -> DateProcessor.create(options, clock);
            case "grok" -> GrokProcessor.create(options);
            case "dissect" -> DissectProcessor.create(options);
            case "kv" -> KeyValueProcessor.create(options);
            case "drop" -> IngestDocument::drop;
            case "pipeline" -> call(new Template(options.text("name")));
            default -> throw RequestException.unsupported("the [" + options.type() + "] processor");
        };
    }

    private Processor call(Template name) {
        return document -> {
            String id = name.render(document);
            stored.apply(id)
                    .orElseThrow(() -> new RequestException(
                            400,
                            "illegal_state_exception",
                            "Pipeline processor configured for non-existent pipeline [" + id + "]"))
                    .run(document);
        };
    }
}
