package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Queries of every kind. Only a query that stands alone is given fields that may not suit it: inside a compound one,
 * Elasticsearch reports or hides the error depending on what else it can rewrite away.
 */
final class Queries {
    private static final List<String> STRINGS = List.of("keyword", "text");

    private final Dice dice;
    private final Schema schema;
    private final QueryValues values;
    private final LuceneStrings strings;
    private List<Field> fields;
    private boolean alone;
    private int names;

    Queries(Dice dice, Schema schema) {
        this.dice = dice;
        this.schema = schema;
        this.values = new QueryValues(dice);
        this.fields = schema.fields();
        this.strings = new LuceneStrings(dice, values, () -> dice.chance(0.7) ? field(STRINGS) : anyField());
    }

    ObjectNode query() {
        alone = dice.chance(0.75);
        return alone ? leaf() : compound(2);
    }

    private ObjectNode part(int depth) {
        return depth > 0 && dice.chance(0.25) ? compound(depth - 1) : leaf();
    }

    private ObjectNode compound(int depth) {
        ObjectNode body = Dice.object();
        return switch (dice.between(0, 11)) {
            case 0 -> query("constant_score", body.set("filter", part(depth)));
            case 1 -> query("dis_max", body.set("queries", parts(depth, 1)));
            case 2 ->
                query(
                        "boosting",
                        body.put("negative_boost", 0.5)
                                .<ObjectNode>set("positive", part(depth))
                                .set("negative", leaf()));
            case 3 -> query("function_score", body.put("weight", 2).set("query", part(depth)));
            case 4 ->
                Dice.object()
                        .set(
                                "wrapper",
                                body.put(
                                        "query",
                                        Base64.getEncoder()
                                                .encodeToString(
                                                        leaf().toString().getBytes(StandardCharsets.UTF_8))));
            case 5, 6 -> fields.equals(schema.nestedFields()) ? leaf() : nested(depth);
            default -> {
                for (String occur : List.of("must", "filter", "should", "must_not")) {
                    dice.maybe(occur.equals("should") ? 0.6 : 0.3, () -> body.set(occur, parts(depth, 0)));
                }
                minimumShouldMatch(body);
                option(body, 0.05, "adjust_pure_negative", false);
                yield query("bool", body);
            }
        };
    }

    private ObjectNode nested(int depth) {
        fields = schema.nestedFields();
        ObjectNode inner = part(depth);
        fields = schema.fields();
        return query("nested", Dice.object().put("path", Schema.NESTED).set("query", inner));
    }

    private ArrayNode parts(int depth, int least) {
        return many(least, 3, () -> part(depth));
    }

    private ObjectNode leaf() {
        ObjectNode body = Dice.object();
        return switch (dice.between(0, 28)) {
            case 0, 1 -> term(body);
            case 2 -> terms(body);
            case 3, 4, 5 -> range(body, dice.chance(0.4) ? field(List.of("date", "date_nanos")) : anyField());
            case 6 ->
                query(
                        "exists",
                        body.put(
                                "field",
                                dice.oneOf(
                                        anyField().name(),
                                        anyField().name(),
                                        "host",
                                        "items",
                                        "place",
                                        "h*",
                                        "t*",
                                        Schema.UNMAPPED)));
            case 7 ->
                query("ids", body.set("values", many(0, 4, () -> body.textNode(String.valueOf(dice.between(1, 70))))));
            case 8 -> pattern("prefix", field -> values.beginning(values.word(field)));
            case 9 -> pattern("wildcard", values::wildcard);
            case 10, 11 -> pattern("regexp", values::regexp);
            case 12 -> fuzzy(body);
            case 13, 14 -> match(body);
            case 15, 16 -> phrase(body);
            case 17, 18 -> multiMatch(body);
            case 19, 20, 21, 22, 23 -> queryString(body);
            case 24, 25 -> simpleQueryString(body);
            case 26 -> termsSet(body);
            case 27 -> intervals(body);
            default -> geo(body);
        };
    }

    private ObjectNode term(ObjectNode body) {
        Field field = anyField();
        body.set("value", values.value(donor(field)));
        if (alone || STRINGS.contains(field.type())) {
            option(body, 0.15, "case_insensitive", true);
        }
        return onField("term", field, body);
    }

    private ObjectNode terms(ObjectNode body) {
        Field field = anyField();
        return query("terms", body.set(field.name(), many(0, 4, () -> values.value(field))));
    }

    private ObjectNode termsSet(ObjectNode body) {
        Field field = field(STRINGS);
        body.set("terms", many(1, 5, () -> body.textNode(values.word(field))));
        if (dice.chance(0.5)) {
            body.put("minimum_should_match_field", Schema.SEQUENCE);
        } else {
            body.putObject("minimum_should_match_script").put("source", dice.oneOf("2", "0", "params.num_terms - 1"));
        }
        return onField("terms_set", field, body);
    }

    private ObjectNode range(ObjectNode body, Field field) {
        Supplier<JsonNode> bound =
                () -> !alone && field.type().equals("ip") ? field.value(dice) : values.value(donor(field));
        dice.maybe(0.7, () -> body.set(dice.oneOf("gt", "gte", "from"), bound.get()));
        dice.maybe(0.7, () -> body.set(dice.oneOf("lt", "lte", "to"), bound.get()));
        option(body, 0.1, dice.oneOf("include_lower", "include_upper"), true, false);
        zone(body, 0.4);
        return onField("range", field, body);
    }

    private ObjectNode pattern(String type, Function<Field, String> pattern) {
        Field field = textual();
        ObjectNode body = Dice.object().put("value", pattern.apply(field));
        option(body, 0.25, "case_insensitive", true);
        option(body, 0.1, "rewrite", "constant_score", "scoring_boolean", "top_terms_2");
        if (type.equals("regexp")) {
            option(body, 0.15, "flags", "ALL", "NONE", "COMPLEMENT|INTERVAL", "INTERSECTION|ANYSTRING");
        }
        return onField(type, field, body);
    }

    private ObjectNode fuzzy(ObjectNode body) {
        Field field = textual();
        body.put("value", values.misspelt(values.word(field)));
        fuzziness(body, 0.6);
        option(body, 0.2, "transpositions", false);
        return onField("fuzzy", field, body);
    }

    private ObjectNode match(ObjectNode body) {
        Field field = dice.chance(0.7) ? field(List.of("text")) : anyField();
        boolean prefix = dice.chance(0.25) && (alone || STRINGS.contains(field.type()));
        String text = values.words(donor(field));
        body.put("query", prefix ? values.beginning(text) : text);
        wordOptions(body);
        if (alone || STRINGS.contains(field.type())) {
            analyzer(body);
            dice.maybe(0.2, () -> fuzziness(body.put("query", values.misspelt(text)), 1));
        }
        if (!prefix) {
            option(body, 0.2, "lenient", true);
            option(body, 0.2, "zero_terms_query", "all");
        }
        return onField(prefix ? "match_bool_prefix" : "match", field, body);
    }

    private ObjectNode phrase(ObjectNode body) {
        Field field = dice.chance(0.8) ? field(List.of("text")) : anyField();
        boolean prefix = dice.chance(0.35) && (alone || field.type().equals("text"));
        body.put("query", prefix ? values.beginning(values.words(field)) : values.words(field));
        option(body, 0.4, "slop", 1, 2, 3, 5, 101);
        option(body, 0.1, "zero_terms_query", "all");
        if (alone) {
            analyzer(body);
        }
        return onField(prefix ? "match_phrase_prefix" : "match_phrase", field, body);
    }

    private ObjectNode intervals(ObjectNode body) {
        Field field = schema.named("title");
        ObjectNode match =
                body.putObject("match").put("query", values.word(field) + dice.oneOf(" quick", " out", " error"));
        option(match, 0.6, "ordered", true);
        option(match, 0.6, "max_gaps", 0, 1, 2, 3, 100);
        return onField("intervals", field, body);
    }

    private ObjectNode multiMatch(ObjectNode body) {
        String type =
                dice.oneOf("best_fields", "most_fields", "cross_fields", "phrase", "phrase_prefix", "bool_prefix");
        body.put("type", type).put("query", values.words(dice.chance(0.7) ? field(List.of("text")) : anyField()));
        dice.maybe(0.75, () -> fieldList(body));
        wordOptions(body);
        analyzer(body);
        option(body, 0.15, "zero_terms_query", "all");
        if (type.startsWith("phrase")) {
            option(body, 0.3, "slop", 1, 2);
        } else if (!type.equals("cross_fields")) {
            fuzziness(body, 0.15);
        }
        return query("multi_match", lenient(body));
    }

    private ObjectNode queryString(ObjectNode body) {
        body.put("query", strings.classic(2));
        if (dice.chance(0.25)) {
            body.put(
                    "default_field",
                    dice.oneOf("*", "message", "title", "t*", anyField().name()));
        } else {
            dice.maybe(0.3, () -> fieldList(body));
        }
        stringOptions(body);
        option(body, 0.1, "type", "cross_fields", "most_fields", "phrase", "phrase_prefix", "bool_prefix");
        option(body, 0.05, "phrase_slop", 2);
        option(body, 0.05, "fuzziness", 1, "AUTO:2,4");
        option(body, 0.03, "quote_analyzer", "whitespace");
        option(body, 0.03, "enable_position_increments", false);
        if (alone) {
            option(body, 0.03, "escape", true);
            option(body, 0.03, "allow_leading_wildcard", false);
        }
        zone(body, 0.2);
        return query("query_string", lenient(body));
    }

    private ObjectNode simpleQueryString(ObjectNode body) {
        body.put("query", strings.simple(2));
        dice.maybe(0.6, () -> fieldList(body));
        stringOptions(body);
        option(body, 0.15, "flags", "NONE", "ALL", "OR|AND|PREFIX", "WHITESPACE|NOT|PHRASE|SLOP");
        return query("simple_query_string", lenient(body));
    }

    private ObjectNode geo(ObjectNode body) {
        String type = dice.oneOf("geo_bounding_box", "geo_distance", "geo_polygon");
        switch (type) {
            case "geo_distance" ->
                body.put("distance", dice.between(1, 9000) + dice.oneOf("km", "mi", "nmi"))
                        .set("place", point());
            case "geo_polygon" -> body.putObject("place").set("points", many(3, 6, this::point));
            default ->
                body.putObject("place")
                        .put("top", dice.between(1, 90))
                        .put("bottom", dice.between(-90, 0))
                        .put("left", dice.between(-180, 180))
                        .put("right", dice.between(-179, 179) + 0.5);
        }
        return query(type, body);
    }

    private JsonNode point() {
        return Dice.array().add(dice.between(-179, 179) + 0.123).add(dice.between(-89, 89) + 0.123);
    }

    private void wordOptions(ObjectNode body) {
        option(body, 0.3, "operator", "and", "AND", "or");
        minimumShouldMatch(body);
    }

    private void stringOptions(ObjectNode body) {
        option(body, 0.3, "default_operator", "AND", "or");
        option(body, 0.4, "analyze_wildcard", true);
        option(body, 0.05, "quote_field_suffix", ".keyword");
        option(body, 0.05, "fuzzy_prefix_length", 1);
        option(body, 0.05, "fuzzy_max_expansions", 1);
        minimumShouldMatch(body);
        analyzer(body);
    }

    private ObjectNode lenient(ObjectNode body) {
        option(body, 0.4, "lenient", true, true, true, false);
        return alone ? body : body.put("lenient", true);
    }

    private void fieldList(ObjectNode body) {
        body.set(
                "fields",
                many(
                        1,
                        3,
                        () -> body.textNode(dice.oneOf(
                                "message",
                                "title",
                                "title",
                                "message^2",
                                "t*",
                                "host.*",
                                "*",
                                Schema.UNMAPPED,
                                anyField().name()))));
    }

    private void fuzziness(ObjectNode body, double chance) {
        option(body, chance, "fuzziness", 0, 1, 2, "AUTO", "auto:2,4");
        option(body, 0.15, "prefix_length", 1, 2);
        option(body, 0.15, "max_expansions", body.has("type") ? new Object[] {50} : new Object[] {1, 2});
    }

    private void minimumShouldMatch(ObjectNode body) {
        option(body, 0.2, "minimum_should_match", 0, 1, 2, 3, -1, "50%", "-34%", "100%", "2<-1", "1<50% 3<-2");
    }

    private void analyzer(ObjectNode body) {
        option(body, 0.08, "analyzer", "standard", "whitespace", "keyword", "english", "stop");
    }

    private void zone(ObjectNode body, double chance) {
        option(body, chance, "time_zone", "America/Chicago", "Europe/Berlin", "+05:30", "UTC", "Australia/Lord_Howe");
    }

    private void option(ObjectNode body, double chance, String key, Object... choices) {
        dice.maybe(chance, () -> body.set(key, Json.MAPPER.valueToTree(dice.oneOf(choices))));
    }

    private Field anyField() {
        Field field = dice.pick(fields);
        if (dice.chance(0.02)) {
            return new Field(Schema.UNMAPPED, "keyword", schema.named("tag").values(), false, "");
        }
        return field.type().equals("geo_point") && !alone ? anyField() : field;
    }

    private Field field(List<String> types) {
        List<Field> suited =
                fields.stream().filter(field -> types.contains(field.type())).toList();
        return suited.isEmpty() ? schema.field(dice, types) : dice.pick(suited);
    }

    private Field textual() {
        return alone && dice.chance(0.05) ? anyField() : field(STRINGS);
    }

    /** The field that a value is drawn from, which now and then is the wrong one. */
    private Field donor(Field field) {
        if (!alone || dice.chance(0.94)) {
            return field;
        }
        // A negative number is a date to Logbridge, and an error to Elasticsearch.
        return field.type().startsWith("date") ? field(STRINGS) : anyField();
    }

    private ArrayNode many(int least, int most, Supplier<JsonNode> element) {
        return Dice.array()
                .addAll(Stream.generate(element)
                        .limit(dice.between(least, most))
                        .toList());
    }

    private ObjectNode onField(String type, Field field, ObjectNode body) {
        return Dice.object().set(type, Dice.object().set(field.name(), named(body)));
    }

    private ObjectNode query(String type, ObjectNode body) {
        return Dice.object().set(type, named(body));
    }

    private ObjectNode named(ObjectNode body) {
        dice.maybe(0.04, () -> body.put("_name", "name" + names++));
        return body;
    }
}
