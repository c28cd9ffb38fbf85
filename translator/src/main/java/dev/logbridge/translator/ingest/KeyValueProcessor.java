package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The {@code kv} processor. */
final class KeyValueProcessor {
    private static final Pattern BRACKETS = Pattern.compile("^[(\\[<\"']|[)\\]>\"']$");

    private final ProcessorOptions options;
    private final Pattern betweenFields;
    private final Pattern betweenKeyAndValue;
    private final Predicate<String> wanted;
    private final String prefix;
    private final UnaryOperator<String> keyTrim;
    private final UnaryOperator<String> valueTrim;
    private final boolean stripBrackets;

    private KeyValueProcessor(ProcessorOptions options) {
        JsonObject json = options.json();
        this.options = options;
        betweenFields = options.regex("field_split");
        betweenKeyAndValue = options.regex("value_split");
        Optional<List<String>> included = json.get("include_keys").map(JsonValue::texts);
        List<String> excluded = json.get("exclude_keys").map(JsonValue::texts).orElse(List.of());
        wanted = key -> included.map(keys -> keys.contains(key)).orElse(true) && !excluded.contains(key);
        prefix = json.get("target_field").map(target -> target.text() + ".").orElse("") + json.text("prefix", "");
        keyTrim = trimmer(options, "trim_key");
        valueTrim = trimmer(options, "trim_value");
        stripBrackets = options.flag("strip_brackets");
    }

    static Processor create(ProcessorOptions options) {
        return options.reading(new KeyValueProcessor(options)::apply);
    }

    private void apply(IngestDocument document, Object field) {
        for (String pair : BoundedText.match(options.asString(field), text -> betweenFields.split(text))) {
            String[] parts = BoundedText.match(pair, text -> betweenKeyAndValue.split(text, 2));
            if (parts.length != 2) {
                throw RequestException.illegalArgument("field [" + options.text("field")
                        + "] does not contain value_split [" + betweenKeyAndValue + "]");
            }
            String key = keyTrim.apply(parts[0]);
            if (wanted.test(key)) {
                String value = valueTrim.apply(
                        stripBrackets ? BRACKETS.matcher(parts[1]).replaceAll("") : parts[1]);
                add(document, prefix + key, value);
            }
        }
    }

    private static void add(IngestDocument document, String path, String value) {
        if (document.find(path) instanceof List<?> values) {
            Sources.asList(values).add(value);
        } else if (document.has(path)) {
            document.append(path, value, true);
        } else {
            document.set(path, value);
        }
    }

    /** The option holds the inside of a character class. */
    private static UnaryOperator<String> trimmer(ProcessorOptions options, String key) {
        String characters = options.json().text(key, "");
        if (characters.isEmpty()) {
            return UnaryOperator.identity();
        }
        Pattern ends = options.regex(key, "^[" + characters + "]+|[" + characters + "]+$");
        return value -> BoundedText.match(value, text -> ends.matcher(text).replaceAll(""));
    }
}
