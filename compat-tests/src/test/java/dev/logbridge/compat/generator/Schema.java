package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.compat.support.Dataset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;

/**
 * A generated index. Every schema has the same field names, each type among them; the seed picks their mapping
 * options, their values, which of them hold arrays, and the documents.
 */
public final class Schema {
    public static final List<String> INTEGERS = List.of("long", "integer", "short", "byte");
    public static final List<String> FRACTIONS = List.of("double", "float", "half_float", "scaled_float");
    public static final List<String> NUMBERS =
            Stream.concat(INTEGERS.stream(), FRACTIONS.stream()).toList();

    /** An integer that is present and different in every document: the last sort key, for a total order. */
    public static final String SEQUENCE = "seq";

    /** A date that every document has once, around a change of daylight saving. */
    public static final String TIMESTAMP = "@timestamp";

    public static final String NESTED = "items";

    /** In no mapping and no document. */
    public static final String UNMAPPED = "absent";

    private final Dice dice;
    private final List<Field> fields = new ArrayList<>();
    private final List<Field> written = new ArrayList<>();
    private final ObjectNode mappings = Dice.object();
    private final Dataset dataset;

    Schema(Dice dice) {
        this.dice = dice;
        var values = new AwkwardValues(dice);
        mapping(NESTED).put("type", "nested");
        mapping(SEQUENCE).put("type", "integer");
        declare(TIMESTAMP, "date", values.of("date"), false);
        for (String name : List.of("tag", "level", "host.name", NESTED + ".name")) {
            declare(name, "keyword", values.of("keyword"), dice.chance(0.5));
        }
        dice.maybe(0.3, () -> mapping("tag").put("ignore_above", 6));
        dice.maybe(0.3, () -> mapping("level").put("null_value", "none"));
        dice.maybe(0.3, () -> mapping("host.name").put("normalizer", "lower"));
        declareText(values);
        declareOthers(values);
        ObjectNode definition = Dice.object().set("mappings", mappings);
        definition
                .withObject("/settings/analysis/normalizer/lower")
                .putArray("filter")
                .add("lowercase");
        ArrayNode documents = definition.putArray("docs");
        for (int sequence = dice.between(15, 60); sequence > 0; sequence--) {
            documents.add(document(sequence));
        }
        dataset = new Dataset(definition);
    }

    private void declareText(AwkwardValues values) {
        declare("message", "text", values.of("text"), dice.chance(0.5));
        dice.maybe(0.3, () -> mapping("message").put("analyzer", dice.oneOf("simple", "whitespace", "english")));
        Field title = declare("title", "text", values.of("text"), dice.chance(0.3));
        mapping("title").withObject("/fields/keyword").put("type", "keyword").put("ignore_above", 30);
        fields.add(new Field("title.keyword", "keyword", title.values(), title.multiValued(), ""));
    }

    private void declareOthers(AwkwardValues values) {
        var types = new LinkedHashMap<String, String>();
        types.put("bytes", "long");
        types.put("count", dice.pick(INTEGERS));
        types.put("host.cores", "integer");
        types.put(NESTED + ".quantity", "long");
        types.put("ratio", "double");
        types.put("load", dice.pick(FRACTIONS));
        types.put("ok", "boolean");
        types.put("seen", "date");
        types.put("precise", "date_nanos");
        types.put("address", "ip");
        types.put("place", "geo_point");
        types.forEach((name, type) -> declare(name, type, values.of(type), dice.chance(0.4)));
        if (types.get("load").equals("scaled_float")) {
            mapping("load").put("scaling_factor", 100);
        }
        Field bytes = named("bytes");
        mapping("size").put("type", "alias").put("path", "bytes");
        fields.add(new Field("size", "long", bytes.values(), bytes.multiValued(), ""));
    }

    private Field declare(String name, String type, List<JsonNode> values, boolean multiValued) {
        mapping(name).put("type", type);
        var field = new Field(name, type, values, multiValued, name.startsWith(NESTED + ".") ? NESTED : "");
        fields.add(field);
        written.add(field);
        return field;
    }

    private ObjectNode mapping(String name) {
        return mappings.withObject("/properties/" + name.replace(".", "/properties/"));
    }

    private ObjectNode document(int sequence) {
        ObjectNode document = Dice.object().put(SEQUENCE, sequence);
        for (Field field : written) {
            if (field.name().equals(TIMESTAMP)) {
                document.set(TIMESTAMP, field.value(dice));
            } else if (field.nestedPath().isEmpty()) {
                put(document, field.name(), field);
            }
        }
        for (int count = dice.between(0, 3); count > 0; count--) {
            ObjectNode element = document.withArrayProperty(NESTED).addObject();
            nestedFields().forEach(field -> put(element, field.name().substring(NESTED.length() + 1), field));
        }
        return document;
    }

    private void put(ObjectNode document, String name, Field field) {
        if (dice.chance(0.2)) {
            return;
        }
        String[] path = name.split("\\.", 2);
        if (path.length == 2 && dice.chance(0.7)) {
            document.withObjectProperty(path[0]).set(path[1], content(field));
        } else {
            document.set(name, content(field));
        }
    }

    private JsonNode content(Field field) {
        if (dice.chance(0.06)) {
            return dice.chance(0.5) ? Dice.array() : Dice.array().nullNode();
        }
        if (!field.multiValued() || dice.chance(0.5)) {
            return field.value(dice);
        }
        ArrayNode values = Dice.array();
        for (int count = dice.between(1, 4); count > 0; count--) {
            // Elasticsearch rejects a null among points.
            values.add(dice.chance(0.1) && !field.type().equals("geo_point") ? values.nullNode() : field.value(dice));
        }
        return values;
    }

    public Dataset dataset() {
        return dataset;
    }

    public int documentCount() {
        return dataset.definition().path("docs").size();
    }

    /** The fields outside the nested object. */
    public List<Field> fields() {
        return fields.stream().filter(field -> field.nestedPath().isEmpty()).toList();
    }

    public List<Field> nestedFields() {
        return fields.stream().filter(field -> !field.nestedPath().isEmpty()).toList();
    }

    public Field named(String name) {
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** A field outside the nested object that has one of the types. */
    public Field field(Dice choices, List<String> types) {
        return choices.pick(
                fields().stream().filter(field -> types.contains(field.type())).toList());
    }

    public Field field(Dice choices, String... types) {
        return field(choices, List.of(types));
    }
}
