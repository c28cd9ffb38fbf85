package dev.logbridge.translator.ingest;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Processors that turn one value into another. */
final class ValueProcessors {
    private ValueProcessors() {}

    static Processor eachString(ProcessorOptions options, UnaryOperator<String> function) {
        return options.mapping(eachElement(value -> function.apply(options.asString(value))));
    }

    static Processor gsub(ProcessorOptions options) {
        Pattern pattern = options.regex("pattern");
        String replacement = options.text("replacement");
        return eachString(
                options,
                value -> BoundedText.match(value, text -> {
                    try {
                        return pattern.matcher(text).replaceAll(replacement);
                    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                        throw RequestException.illegalArgument(
                                "invalid replacement [" + replacement + "]: " + e.getMessage());
                    }
                }));
    }

    static Processor split(ProcessorOptions options) {
        Pattern separator = options.regex("separator");
        int limit = options.flag("preserve_trailing") ? -1 : 0;
        return options.mapping(value -> BoundedText.match(
                options.asString(value), text -> new ArrayList<>(List.of(separator.split(text, limit)))));
    }

    static Processor convert(ProcessorOptions options) {
        String type = options.text("type").toLowerCase(Locale.ROOT);
        Function<String, Object> conversion = conversion(type)
                .orElseThrow(() -> options.invalid("type", "type [" + type + "] not supported, cannot convert field."));
        return options.mapping(eachElement(value -> {
            if (value == null) {
                throw RequestException.illegalArgument("unable to convert [null] to " + type);
            }
            return type.equals("auto") && !(value instanceof String) ? value : conversion.apply(value.toString());
        }));
    }

    private static Optional<Function<String, Object>> conversion(String type) {
        Function<String, Object> parse = switch (type) {
            case "integer" -> text -> isHex(text) ? Integer.decode(text) : Integer.valueOf(text);
            case "long" -> text -> isHex(text) ? Long.decode(text) : Long.valueOf(text);
            case "float" -> Float::valueOf;
            case "double" -> Double::valueOf;
            case "boolean" -> ValueProcessors::toBoolean;
            case "string" -> text -> text;
            case "auto" -> ValueProcessors::guess;
            default -> null;
        };
        return Optional.ofNullable(parse).map(known -> text -> {
            try {
                return known.apply(text);
            } catch (NumberFormatException e) {
                throw RequestException.illegalArgument("unable to convert [" + text + "] to " + type)
                        .causedBy(new RequestException(400, "number_format_exception", String.valueOf(e.getMessage())));
            }
        });
    }

    static Processor json(ProcessorOptions options) {
        String field = options.text("field");
        boolean addToRoot = options.flag("add_to_root");
        if (addToRoot && options.json().has("target_field")) {
            throw options.invalid("target_field", "Cannot set a target field while also setting `add_to_root` to true");
        }
        String target = options.json().text("target_field", field);
        return document -> {
            Object parsed = parseJson(String.valueOf(document.get(field)));
            if (!addToRoot) {
                document.set(target, parsed);
            } else if (parsed instanceof Map<?, ?> map) {
                document.context().putAll(Sources.asMap(map));
            } else {
                throw RequestException.illegalArgument("cannot add non-map fields to root of document");
            }
        };
    }

    private static @Nullable Object parseJson(String text) {
        try {
            return text.isBlank() ? null : Json.MAPPER.readValue(text, Object.class);
        } catch (JsonProcessingException e) {
            throw RequestException.illegalArgument(e.getOriginalMessage()).causedBy(Json.malformed(e));
        }
    }

    private static UnaryOperator<Object> eachElement(Function<@Nullable Object, Object> function) {
        return value -> value instanceof List<?> list
                ? list.stream().map(function).collect(Collectors.toCollection(ArrayList::new))
                : function.apply(value);
    }

    private static boolean isHex(String text) {
        return text.startsWith("0x") || text.startsWith("-0x");
    }

    private static Object toBoolean(String text) {
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            return Boolean.valueOf(text);
        }
        throw RequestException.illegalArgument("[" + text + "] is not a boolean value, cannot convert to boolean");
    }

    private static Object guess(String text) {
        for (String type : List.of("boolean", "integer", "long", "float")) {
            try {
                return conversion(type).orElseThrow().apply(text);
            } catch (RequestException _) {
                continue;
            }
        }
        return text;
    }
}
