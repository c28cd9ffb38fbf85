package dev.logbridge.translator.ingest;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Text with Mustache variables: {@code {{field}}} is escaped as in JSON, and {@code {{{field}}}} is not. */
final class Template {
    private static final Pattern VARIABLE = Pattern.compile("\\{\\{\\{([^{}]*)}}}|\\{\\{([^{}]*)}}");

    private final String text;
    private final boolean constant;

    Template(String text) {
        this.text = text;
        this.constant = !VARIABLE.matcher(text).find();
        VARIABLE.matcher(text).results().forEach(tag -> {
            String name = name(tag);
            if (name.isEmpty() || "#^/!>=&".indexOf(name.charAt(0)) >= 0) {
                throw RequestException.unsupported("the Mustache tag [" + tag.group() + "]");
            }
        });
    }

    /** A JSON value in which every string and key is a template. Each use gives a fresh copy. */
    static Function<IngestDocument, @Nullable Object> ofValue(@Nullable Object value) {
        return switch (value) {
            case String string -> new Template(string)::render;
            case List<?> list -> {
                var elements = list.stream().map(Template::ofValue).toList();
                yield document -> {
                    var copy = new ArrayList<@Nullable Object>();
                    elements.forEach(element -> copy.add(element.apply(document)));
                    return copy;
                };
            }
            case Map<?, ?> map -> {
                var entries = new LinkedHashMap<Template, Function<IngestDocument, @Nullable Object>>();
                Sources.asMap(map).forEach((key, inner) -> entries.put(new Template(key), ofValue(inner)));
                yield document -> {
                    var copy = new LinkedHashMap<String, @Nullable Object>();
                    entries.forEach((key, inner) -> copy.put(key.render(document), inner.apply(document)));
                    return copy;
                };
            }
            case null, default -> _ -> value;
        };
    }

    String render(IngestDocument document) {
        if (constant) {
            return text;
        }
        return VARIABLE.matcher(text).replaceAll(tag -> {
            String value = print(document.find(name(tag)));
            return Matcher.quoteReplacement(
                    tag.group(1) != null
                            ? value
                            : new String(JsonStringEncoder.getInstance().quoteAsString(value)));
        });
    }

    private static String name(MatchResult tag) {
        return (tag.group(1) != null ? tag.group(1) : tag.group(2)).strip();
    }

    /** Elasticsearch's Mustache shows a list as a map from positions to elements. */
    private static String print(@Nullable Object value) {
        if (value instanceof List<?> list) {
            return IntStream.range(0, list.size())
                    .mapToObj(i -> i + "=" + list.get(i))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        return Objects.toString(value, "");
    }
}
