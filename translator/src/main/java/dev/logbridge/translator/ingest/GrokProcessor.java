package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.RequestException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The {@code grok} processor. */
final class GrokProcessor {
    private static final String MATCH_INDEX = "_ingest._grok_match_index";

    private record Field(String group, String path, Function<String, Object> conversion) {}

    private record Alternative(Pattern expression, List<Field> fields) {}

    private final List<Alternative> alternatives;
    private final boolean trace;

    private GrokProcessor(List<Alternative> alternatives, boolean trace) {
        this.alternatives = alternatives;
        this.trace = trace;
    }

    static Processor create(ProcessorOptions options) {
        List<String> patterns = options.require("patterns").texts();
        if (patterns.isEmpty()) {
            throw options.invalid("patterns", "List of patterns must not be empty");
        }
        var custom = new HashMap<String, String>();
        options.json().get("pattern_definitions")
                .ifPresent(all -> all.object().rest().forEach((name, definition) -> custom.put(name, definition.text())));
        try {
            var grok = new GrokProcessor(
                    patterns.stream().map(pattern -> alternative(pattern, custom)).toList(), options.flag("trace_match"));
            return options.reading((document, value) -> grok.apply(document, options.asString(value)));
        } catch (IllegalArgumentException e) {
            throw options.invalid("patterns", "Invalid regex pattern found in: " + patterns + ". "
                    + (e instanceof PatternSyntaxException syntax ? syntax.getDescription() : e.getMessage()));
        }
    }

    private static Alternative alternative(String pattern, Map<String, String> custom) {
        GrokPatterns.Compiled compiled = GrokPatterns.compile(pattern, custom);
        return new Alternative(compiled.expression(), compiled.captures().stream()
                .map(capture -> new Field(capture.group(), capture.field(),
                        ValueProcessors.conversion(capture.type().equals("int") ? "integer" : capture.type()).orElse(text -> text)))
                .toList());
    }

    /** The match that starts first wins, and of those the first pattern's. */
    private void apply(IngestDocument document, String value) {
        Matcher best = null;
        int chosen = -1;
        for (int i = 0; i < alternatives.size() && (best == null || best.start() > 0); i++) {
            Pattern expression = alternatives.get(i).expression();
            Optional<Matcher> match = BoundedText.match(value, text -> Optional.of(expression.matcher(text)).filter(Matcher::find));
            if (match.isPresent() && (best == null || match.get().start() < best.start())) {
                best = match.get();
                chosen = i;
            }
        }
        if (best == null) {
            throw RequestException.illegalArgument("Provided Grok expressions do not match field value: [" + value + "]");
        }
        var captured = new LinkedHashMap<String, Object>();
        for (Field field : alternatives.get(chosen).fields()) {
            String text = best.group(field.group());
            if (text != null) {
                captured.computeIfAbsent(field.path(), _ -> field.conversion().apply(text));
            }
        }
        captured.forEach(document::set);
        if (trace) {
            document.set(MATCH_INDEX, Integer.toString(chosen));
        }
    }
}
