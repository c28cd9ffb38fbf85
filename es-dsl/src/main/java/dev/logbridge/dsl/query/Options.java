package dev.logbridge.dsl.query;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.Zones;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.lucene.util.automaton.Operations;
import org.jspecify.annotations.Nullable;

/** Reads the options that many queries share. */
final class Options {
    private static final Pattern TOP_TERMS = Pattern.compile("top_terms_(?:boost_|blended_freqs_)?(\\d{1,9})");

    private Options() {}

    /** Reads a query's body, with its {@code boost} and {@code _name}, and refuses any key that is left. */
    static Query body(JsonValue json, Function<JsonObject, Query> reader) {
        JsonObject body = json.object();
        if (body.get("boost").map(JsonValue::number).orElse(1.0) < 0) {
            throw RequestException.illegalArgument("negative [boost] are not allowed at [" + json.path() + "]");
        }
        Optional<String> name = body.get("_name").map(JsonValue::text);
        Query query = reader.apply(body);
        body.finish();
        return name.isPresent() ? new Query.Named(name.get(), query) : query;
    }

    /** Gives a fault the error type that Elasticsearch's parser of that query gives it. */
    static Query failingAs(String type, Predicate<RequestException> applies, Supplier<Query> reader) {
        try {
            return reader.get();
        } catch (RequestException e) {
            throw e.isRefusal() || !applies.test(e) ? e : new RequestException(400, type, e.reason());
        }
    }

    static boolean isIllegalArgument(RequestException failure) {
        return failure.type().equals("illegal_argument_exception")
                || failure.type().equals("number_format_exception");
    }

    /** Reads {@code {field: {valueKey: value, options}}}, or the short form {@code {field: value}}. */
    static Query fieldBody(JsonValue json, String valueKey, BiFunction<String, JsonObject, Query> reader) {
        Map.Entry<String, JsonValue> field = onlyField(json.object());
        JsonValue value = field.getValue();
        if (value.isArray()) {
            throw value.invalid("query does not support array of values");
        }
        JsonValue options = value.isObject()
                ? value
                : new JsonValue(Json.MAPPER.createObjectNode().set(valueKey, value.node()), value.path());
        return body(options, body -> reader.apply(field.getKey(), body));
    }

    /** The one key that is not an option. */
    static Map.Entry<String, JsonValue> onlyField(JsonObject body) {
        SequencedMap<String, JsonValue> fields = body.rest();
        if (fields.size() > 1) {
            throw body.value().invalid("query doesn't support multiple fields, found " + fields.keySet());
        }
        if (fields.isEmpty() || fields.firstEntry().getKey().isEmpty()) {
            throw RequestException.illegalArgument(
                    "field name is null or empty at [" + body.value().path() + "]");
        }
        return fields.firstEntry();
    }

    static JsonValue value(JsonObject body, String key) {
        return body.get(key)
                .orElseThrow(() -> RequestException.illegalArgument(
                        "value cannot be null at [" + body.value().path() + "]"));
    }

    static @Nullable String text(JsonObject body, String key) {
        return body.get(key).map(JsonValue::text).orElse(null);
    }

    static @Nullable ZoneId zone(JsonObject body) {
        return body.get("time_zone").map(zone -> Zones.parse(zone.text())).orElse(null);
    }

    static @Nullable MinimumShouldMatch minimumShouldMatch(JsonObject body) {
        return body.get("minimum_should_match")
                .map(rules -> MinimumShouldMatch.parse(rules.text()))
                .orElse(null);
    }

    static Optional<Fuzziness> fuzziness(JsonObject body) {
        return body.get("fuzziness").map(value -> Fuzziness.parse(value.text()));
    }

    static int maxStates(JsonObject body) {
        return body.intValue("max_determinized_states", Operations.DEFAULT_DETERMINIZE_WORK_LIMIT);
    }

    /** How many terms a {@code rewrite} method keeps. */
    static int maxTerms(JsonObject body, String key, int fallback) {
        String method = text(body, key);
        if (method == null) {
            return fallback;
        }
        Matcher top = TOP_TERMS.matcher(method);
        if (top.matches()) {
            return Math.min(Integer.parseInt(top.group(1)), QueryParser.MAX_CLAUSES);
        }
        if (!Set.of("constant_score", "constant_score_boolean", "scoring_boolean")
                .contains(method)) {
            throw ShardFailure.of("failed to create query: Failed to parse rewrite_method [" + method + "]");
        }
        return Query.ALL_TERMS;
    }

    static int atLeast(int least, JsonObject body, String key, int fallback) {
        int value = body.intValue(key, fallback);
        if (value < least) {
            throw RequestException.illegalArgument("[" + key + "] must be at least " + least + " at ["
                    + body.value().path() + "]");
        }
        return value;
    }

    /** Reads names joined by {@code |} into a bit mask. */
    static int flags(String names, Map<String, Integer> bits) {
        int mask = 0;
        for (String name : names.split("\\|", -1)) {
            Integer bit = name.isEmpty() ? Integer.valueOf(0) : bits.get(name.toUpperCase(Locale.ROOT));
            if (bit == null) {
                throw RequestException.illegalArgument("Unknown flag [" + name + "]");
            }
            mask |= bit;
        }
        return mask;
    }

    /** A name that Elasticsearch looks up among an enum's constants, which makes a wrong one an illegal argument. */
    static <E extends Enum<E>> E constant(JsonObject body, String key, E fallback) {
        try {
            return body.get(key)
                    .map(name -> name.oneOf(fallback.getDeclaringClass()))
                    .orElse(fallback);
        } catch (RequestException e) {
            throw RequestException.illegalArgument(e.reason());
        }
    }

    static double decimal(String text) {
        try {
            return Double.parseDouble(text);
        } catch (NumberFormatException _) {
            throw new RequestException(400, "number_format_exception", "For input string: \"" + text + "\"");
        }
    }
}
