package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A parameter of a field type.
 *
 * @param check gives the value in the form that {@code _mapping} shows
 * @param fallback its default, which is not shown; null if it has none
 */
record Parameter(
        String name,
        Function<JsonValue, JsonNode> check,
        @Nullable JsonNode fallback,
        boolean updatable) {
    private static final Parameter INDEX = flag("index", true);
    private static final Parameter STORE = flag("store", false);
    private static final Parameter DOC_VALUES = flag("doc_values", true);
    private static final Parameter NULL_VALUE = text("null_value", null);
    private static final Parameter SIMILARITY = text("similarity", null);
    private static final Parameter ORDINALS =
            flag("eager_global_ordinals", false).changeable();
    private static final Parameter IGNORE_ABOVE =
            count("ignore_above", Integer.MAX_VALUE).changeable();
    private static final Parameter SPLIT =
            flag("split_queries_on_whitespace", false).changeable();
    private static final Parameter ANALYZER = text("analyzer", "default");
    private static final Parameter IGNORE_MALFORMED = shownFlag("ignore_malformed");

    private static final List<Parameter> COMMON = List.of(
            new Parameter("boost", value -> DoubleNode.valueOf(value.number()), DoubleNode.valueOf(1), true),
            new Parameter("meta", Parameter::meta, Json.MAPPER.createObjectNode(), true),
            new Parameter(
                    "copy_to", value -> Json.MAPPER.valueToTree(value.texts()), Json.MAPPER.createArrayNode(), true),
            // Hints about storage, which the templates of newer shippers carry.
            shownFlag("time_series_dimension"),
            text("time_series_metric", null).changeable(),
            text("synthetic_source_keep", null).changeable());

    private static final Map<FieldKind, Map<String, Parameter>> BY_KIND = Arrays.stream(FieldKind.values())
            .collect(Collectors.toUnmodifiableMap(
                    kind -> kind,
                    kind -> Stream.concat(COMMON.stream(), own(kind).stream())
                            .collect(Collectors.toUnmodifiableMap(Parameter::name, parameter -> parameter))));

    static Map<String, Parameter> of(FieldKind kind) {
        return Objects.requireNonNull(BY_KIND.get(kind));
    }

    private static List<Parameter> own(FieldKind kind) {
        Parameter keywordOptions = choice("index_options", "docs", "freqs");
        return switch (kind) {
            case KEYWORD ->
                values(
                        NULL_VALUE,
                        IGNORE_ABOVE,
                        ORDINALS,
                        SIMILARITY,
                        SPLIT,
                        keywordOptions,
                        flag("norms", false),
                        text("normalizer", null));
            case WILDCARD -> values(NULL_VALUE, IGNORE_ABOVE);
            case CONSTANT_KEYWORD -> List.of(text("value", null));
            case FLATTENED ->
                values(
                        NULL_VALUE,
                        IGNORE_ABOVE,
                        ORDINALS,
                        SIMILARITY,
                        SPLIT,
                        keywordOptions,
                        count("depth_limit", 20).changeable());
            case TEXT, MATCH_ONLY_TEXT ->
                List.of(
                        INDEX,
                        STORE,
                        ORDINALS,
                        SIMILARITY,
                        ANALYZER,
                        text("search_analyzer", null).changeable(),
                        text("search_quote_analyzer", null).changeable(),
                        flag("doc_values", false),
                        flag("norms", true),
                        flag("fielddata", false).changeable(),
                        flag("index_phrases", false),
                        new Parameter("index_prefixes", Parameter::prefixes, null, false),
                        count("position_increment_gap", -1),
                        count("max_shingle_size", -1),
                        choice("index_options", "positions", "docs", "freqs", "offsets"),
                        choice(
                                "term_vector",
                                "no",
                                "yes",
                                "with_positions",
                                "with_offsets",
                                "with_positions_offsets",
                                "with_positions_payloads",
                                "with_positions_offsets_payloads"));
            case LONG, INTEGER, SHORT, BYTE, UNSIGNED_LONG ->
                values(IGNORE_MALFORMED, shownFlag("coerce"), wholeNull());
            case DOUBLE, FLOAT, HALF_FLOAT -> values(IGNORE_MALFORMED, shownFlag("coerce"), fraction("null_value"));
            case SCALED_FLOAT ->
                values(IGNORE_MALFORMED, shownFlag("coerce"), fraction("null_value"), fraction("scaling_factor"));
            case TOKEN_COUNT -> values(text("analyzer", null), wholeNull(), flag("enable_position_increments", true));
            case BOOLEAN ->
                values(
                        IGNORE_MALFORMED,
                        new Parameter("null_value", value -> BooleanNode.valueOf(bool(value)), null, false));
            case DATE, DATE_NANOS ->
                values(
                        IGNORE_MALFORMED,
                        NULL_VALUE,
                        text("format", "strict_date_optional_time||epoch_millis"),
                        text("locale", null));
            case IP -> values(IGNORE_MALFORMED, NULL_VALUE);
            case GEO_POINT ->
                values(
                        IGNORE_MALFORMED,
                        shownFlag("ignore_z_value"),
                        new Parameter("null_value", JsonValue::node, null, true));
            case BINARY -> List.of(STORE, flag("doc_values", false));
            case OPAQUE, ID, INDEX, TYPE, TIER -> List.of();
        };
    }

    private static List<Parameter> values(Parameter... more) {
        return Stream.concat(Stream.of(INDEX, STORE, DOC_VALUES), Stream.of(more))
                .toList();
    }

    static boolean bool(JsonValue value) {
        if (!value.text().equals("true") && !value.text().equals("false")) {
            throw RequestException.illegalArgument(
                    "Failed to parse value [" + value.text() + "] as only [true] or [false] are allowed.");
        }
        return value.bool();
    }

    private static Parameter flag(String name, boolean fallback) {
        return new Parameter(name, value -> BooleanNode.valueOf(bool(value)), BooleanNode.valueOf(fallback), false);
    }

    /** A flag that is shown whenever it was given, because its default comes from the index's settings. */
    private static Parameter shownFlag(String name) {
        return new Parameter(name, value -> BooleanNode.valueOf(bool(value)), null, true);
    }

    private static Parameter text(String name, @Nullable String fallback) {
        return new Parameter(name, value -> TextNode.valueOf(value.text()), TextNode.valueOf(fallback), false);
    }

    private static Parameter fraction(String name) {
        return new Parameter(name, value -> DoubleNode.valueOf(value.number()), null, false);
    }

    private static Parameter wholeNull() {
        return new Parameter(
                "null_value",
                value -> Json.parse(Long.toString(value.longValue()).getBytes(StandardCharsets.UTF_8))
                        .node(),
                null,
                false);
    }

    private static Parameter count(String name, int fallback) {
        return new Parameter(name, value -> IntNode.valueOf(value.intValue()), IntNode.valueOf(fallback), false);
    }

    /** The first choice is the default. */
    private static Parameter choice(String name, String... choices) {
        return new Parameter(
                name,
                value -> {
                    if (!List.of(choices).contains(value.text())) {
                        throw value.invalid("Unknown value [" + value.text() + "] for field [" + name
                                + "] - accepted values are " + List.of(choices));
                    }
                    return TextNode.valueOf(value.text());
                },
                TextNode.valueOf(choices[0]),
                false);
    }

    private static JsonNode prefixes(JsonValue value) {
        JsonObject given = value.object();
        ObjectNode shown = Json.MAPPER
                .createObjectNode()
                .put("min_chars", given.intValue("min_chars", 2))
                .put("max_chars", given.intValue("max_chars", 5));
        given.finish();
        return shown;
    }

    private static JsonNode meta(JsonValue value) {
        Map<String, JsonValue> entries = value.object().rest();
        if (entries.size() > 5) {
            throw value.invalid("[meta] can't have more than 5 entries, but got " + entries.size());
        }
        entries.forEach((key, entry) -> {
            if (key.length() > 20 || !entry.node().isTextual() || entry.text().length() > 50) {
                throw entry.invalid("[meta] takes keys of up to 20 characters and strings of up to 50");
            }
        });
        return value.node();
    }

    private Parameter changeable() {
        return new Parameter(name, check, fallback, true);
    }
}
