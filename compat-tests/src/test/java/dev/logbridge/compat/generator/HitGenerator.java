package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Sorts, paging and the fields that hits carry. Every sort ends with a unique key, so there is one right order. */
final class HitGenerator implements RequestGenerator {
    private static final List<String> WITH_DOC_VALUES = Stream.concat(
                    Schema.NUMBERS.stream(), Stream.of("keyword", "boolean", "date", "date_nanos", "ip"))
            .toList();
    private static final List<String> SOURCE_PATTERNS = List.of(
            "host", "host.*", "*.name", "items", "items.quantity", "t*", "*e", "place", "place.lat", "absent", "*");

    @Override
    public ObjectNode request(Dice dice, Schema schema) {
        ObjectNode body = Dice.object();
        ArrayNode sort = body.putArray("sort");
        ArrayNode after = Dice.array();
        for (int keys = dice.between(0, 2); keys > 0; keys--) {
            addSortKey(dice, schema, sort.addObject(), after);
        }
        sort.addObject().put(Schema.SEQUENCE, dice.oneOf("asc", "desc"));
        after.add(dice.between(0, schema.documentCount()));
        if (after.size() == sort.size() && dice.chance(0.5)) {
            body.set("search_after", after);
        } else {
            dice.maybe(0.4, () -> body.put("from", dice.between(0, schema.documentCount())));
            dice.maybe(0.15, () -> body.putObject("collapse").put("field", singleValued(dice, schema)));
        }
        body.put("size", dice.oneOf(1, 3, 10, 100));
        dice.maybe(0.2, () -> body.put("track_total_hits", dice.between(0, schema.documentCount() + 1)));
        dice.maybe(
                0.2,
                () -> body.withObject("/post_filter/exists")
                        .put("field", dice.pick(schema.fields()).name()));
        dice.maybe(0.1, () -> body.put("version", true));
        addSource(dice, body);
        dice.maybe(
                0.4,
                () -> addFields(dice, body.putArray("docvalue_fields"), () -> schema.field(dice, WITH_DOC_VALUES)));
        dice.maybe(0.4, () -> addFields(dice, body.putArray("fields"), () -> dice.pick(undotted(schema))));
        return body;
    }

    /** Adds a value to search after as well, where the field's own values can serve as one. */
    private static void addSortKey(Dice dice, Schema schema, ObjectNode key, ArrayNode after) {
        if (dice.chance(0.07)) {
            key.putObject(Schema.UNMAPPED).put("unmapped_type", dice.pick(WITH_DOC_VALUES.subList(0, 6)));
            return;
        }
        boolean nested = dice.chance(0.15);
        Field field = nested ? dice.pick(schema.nestedFields()) : schema.field(dice, WITH_DOC_VALUES);
        ObjectNode options = key.putObject(field.name()).put("order", dice.oneOf("asc", "desc"));
        if (nested) {
            options.putObject("nested").put("path", Schema.NESTED);
        }
        boolean isNumber = Schema.NUMBERS.contains(field.type());
        dice.maybe(0.3, () -> options.put("missing", dice.oneOf("_first", "_last", isNumber ? "7" : "_first")));
        dice.maybe(
                0.3,
                () -> options.put("mode", isNumber ? dice.oneOf("min", "max", "median") : dice.oneOf("min", "max")));
        JsonNode value = field.value(dice);
        if (isNumber ? value.isNumber() : field.type().equals("keyword") && value.isTextual()) {
            after.add(value);
        }
    }

    /** Elasticsearch 7.10.2's {@code fields} misses a dotted key beside an object of its prefix. Logbridge finds it. */
    private static List<Field> undotted(Schema schema) {
        return schema.fields().stream()
                .filter(field -> !field.name().startsWith("host."))
                .toList();
    }

    private static String singleValued(Dice dice, Schema schema) {
        Field field = schema.field(dice, "keyword", "long", "integer");
        return field.multiValued() ? Schema.SEQUENCE : field.name();
    }

    private static void addSource(Dice dice, ObjectNode body) {
        if (dice.chance(0.5)) {
            body.put("_source", false);
            return;
        }
        for (String list : List.of("includes", "excludes")) {
            for (int count = dice.between(0, 2); count > 0; count--) {
                body.withObjectProperty("_source").withArrayProperty(list).add(dice.pick(SOURCE_PATTERNS));
            }
        }
    }

    private static void addFields(Dice dice, ArrayNode list, Supplier<Field> fields) {
        for (int count = dice.between(1, 4); count > 0; count--) {
            Field field = fields.get();
            ObjectNode entry = list.addObject().put("field", field.name());
            if (field.type().startsWith("date") && dice.chance(0.5)) {
                entry.put(
                        "format",
                        dice.oneOf("date_time", "epoch_millis", "strict_date_optional_time_nanos", "yyyy-MM"));
            }
        }
    }
}
