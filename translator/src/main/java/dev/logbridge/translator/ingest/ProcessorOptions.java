package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The settings of one processor, with the errors that Elasticsearch gives for them. */
record ProcessorOptions(String type, JsonObject json) {
    JsonValue require(String key) {
        return json.get(key).orElseThrow(() -> invalid(key, "required property is missing"));
    }

    String text(String key) {
        return require(key).text();
    }

    boolean flag(String key) {
        return json.bool(key, false);
    }

    Pattern regex(String key) {
        return regex(key, text(key));
    }

    Pattern regex(String key, String expression) {
        try {
            return Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw invalid(key, "Invalid regex pattern. " + e.getMessage());
        }
    }

    RequestException invalid(String key, String problem) {
        return new RequestException(400, "parse_exception", "[" + key + "] " + problem)
                .with("property_name", key)
                .with("processor_type", type);
    }

    /** A processor that reads {@code field}, and honours {@code ignore_missing}. */
    Processor reading(BiConsumer<IngestDocument, Object> action) {
        String field = text("field");
        boolean ignoreMissing = flag("ignore_missing");
        return document -> {
            Object value = ignoreMissing ? document.find(field) : document.get(field);
            if (value != null) {
                action.accept(document, value);
            } else if (!ignoreMissing) {
                throw RequestException.illegalArgument("field [" + field + "] is null, cannot process it.");
            }
        };
    }

    /** A processor that writes a function of {@code field} to {@code target_field}, or back to the field. */
    Processor mapping(UnaryOperator<Object> function) {
        String target = json.text("target_field", text("field"));
        return reading((document, value) -> document.set(target, function.apply(value)));
    }

    String asString(@Nullable Object value) {
        if (value instanceof String string) {
            return string;
        }
        throw RequestException.illegalArgument("field [" + text("field") + "] of type ["
                + (value == null ? "null" : value.getClass().getName()) + "] cannot be cast to [java.lang.String]");
    }

    void finish() {
        Set<String> unknown = json.rest().keySet();
        if (!unknown.isEmpty()) {
            throw new RequestException(
                            400,
                            "parse_exception",
                            "processor [" + type + "] doesn't support one or more provided configuration parameters "
                                    + unknown)
                    .with("processor_type", type);
        }
    }
}
