package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.OffsetDateTime;
import java.util.List;

/** Makes the options of each kind of bucket aggregation. */
final class BucketOptions {
    private static final List<String> ZONES = List.of(
            "America/Chicago",
            "America/New_York",
            "America/Havana",
            "America/St_Johns",
            "Europe/Berlin",
            "Europe/London",
            "Atlantic/Azores",
            "Asia/Beirut",
            "Asia/Kathmandu",
            "+05:30",
            "-08:00",
            "UTC");

    private final Dice dice;
    private final Schema schema;

    BucketOptions(Dice dice, Schema schema) {
        this.dice = dice;
        this.schema = schema;
    }

    ObjectNode of(String kind, boolean nested) {
        return switch (kind) {
            case "terms" -> terms(termField(nested));
            case "rare_terms" ->
                source(dice.chance(0.6) ? field(false, "keyword", "ip") : singleValued("integer"))
                        .put("max_doc_count", dice.between(1, 5));
            case "histogram" -> histogram(field(nested, "long", "integer", "double", "float"));
            case "date_histogram" -> dateHistogram();
            case "auto_date_histogram" ->
                zoned(source(singleValued("date", "date_nanos"))).put("buckets", dice.between(1, 12));
            case "range" -> ranges(field(nested, "long", "integer", "double", "float", "half_float", "scaled_float"));
            case "date_range" -> zoned(ranges(dateField()));
            case "ip_range" -> addressRanges();
            case "geo_distance" -> distances();
            case "geohash_grid", "geotile_grid" -> source(schema.named("place")).put("precision", dice.between(1, 11));
            case "filter" -> query();
            case "filters" -> filters().put("other_bucket", dice.chance(0.5));
            case "adjacency_matrix" -> Dice.object().set("filters", namedQueries());
            // Below an unmapped missing, Elasticsearch mixes up the buckets of the aggregation above it.
            case "missing" -> Dice.object().put("field", termField(nested).name());
            case "nested" -> Dice.object().put("path", Schema.NESTED);
            case "composite" -> composite();
            default -> Dice.object();
        };
    }

    Field field(boolean nested, String... types) {
        List<Field> fields = (nested ? schema.nestedFields() : schema.fields())
                .stream().filter(field -> List.of(types).contains(field.type())).toList();
        return dice.pick(fields);
    }

    Field termField(boolean nested) {
        return dice.chance(0.5)
                ? field(nested, "keyword")
                : field(
                        nested,
                        "long",
                        "integer",
                        "double",
                        "float",
                        "half_float",
                        "scaled_float",
                        "boolean",
                        "date",
                        "ip");
    }

    /** In some aggregations Elasticsearch counts a document again for each of its values that share a bucket. */
    private Field singleValued(String... types) {
        Field field = field(false, types);
        Field sequence =
                new Field(Schema.SEQUENCE, "integer", schema.named("host.cores").values(), false, "");
        Field fallback = field.type().startsWith("date") ? schema.named(Schema.TIMESTAMP) : sequence;
        return field.multiValued() ? fallback : field;
    }

    private Field dateField() {
        return field(false, "date", "date_nanos");
    }

    static double magnitude(Field field) {
        return field.values().stream()
                .mapToDouble(value -> Math.abs(value.asDouble()))
                .max()
                .orElse(0);
    }

    ObjectNode source(Field field) {
        if (dice.chance(0.03)) {
            return Dice.object().put("field", Schema.UNMAPPED);
        }
        ObjectNode source = Dice.object().put("field", field.name());
        // Elasticsearch reads the stand-in for a missing nanosecond date in the wrong unit.
        if (dice.chance(0.15) && !field.type().equals("date_nanos")) {
            JsonNode value = field.value(dice);
            source.set("missing", value.isObject() ? source.textNode("10,20") : value);
        }
        return source;
    }

    private ObjectNode zoned(ObjectNode options) {
        dice.maybe(0.75, () -> options.put("time_zone", dice.pick(ZONES)));
        return options;
    }

    ObjectNode query() {
        ObjectNode query = Dice.object();
        switch (dice.between(0, 4)) {
            case 0 -> query.putObject("exists").put("field", termField(false).name());
            case 1 -> query.putObject("range").putObject(Schema.SEQUENCE).put("gte", dice.between(0, 40));
            case 2 -> {
                Field date = field(false, "date");
                ObjectNode range = query.putObject("range").putObject(date.name());
                range.set("gte", date.value(dice));
                dice.maybe(0.7, () -> range.set("lte", date.value(dice)));
            }
            case 3 -> query.putObject("bool").set("must_not", query());
            default -> {
                Field field = field(false, "keyword", "integer", "boolean");
                query.putObject("term").set(field.name(), field.value(dice));
            }
        }
        return query;
    }

    private ObjectNode namedQueries() {
        ObjectNode named = Dice.object();
        for (int count = dice.between(1, 3); count > 0; count--) {
            named.set("f" + count, query());
        }
        return named;
    }

    private ObjectNode filters() {
        ObjectNode named = namedQueries();
        ArrayNode anonymous = Dice.array();
        named.forEach(anonymous::add);
        return Dice.object().set("filters", dice.chance(0.7) ? named : anonymous);
    }

    private ObjectNode terms(Field field) {
        ObjectNode options = source(field);
        dice.maybe(0.6, () -> options.put("size", dice.between(1, 5)));
        dice.maybe(0.25, () -> options.put("min_doc_count", dice.oneOf(0, 0, 2, 3)));
        dice.maybe(0.05, () -> options.put("show_term_doc_count_error", true));
        if (dice.chance(0.08)) {
            options.putObject("include").put("partition", dice.between(0, 2)).put("num_partitions", 3);
        } else if (field.type().equals("keyword") && dice.chance(0.15)) {
            options.put(dice.oneOf("include", "exclude"), dice.oneOf("a.*", ".*r", "[a-z]+", "..?", "web-0[0-9]|info"));
        } else if (dice.chance(0.15)) {
            options.putArray(dice.oneOf("include", "exclude"))
                    .add(field.value(dice))
                    .add(field.value(dice));
        }
        return options;
    }

    private ObjectNode histogram(Field field) {
        ObjectNode options = source(field).put("interval", dice.oneOf(2.5, 5.0, 7.0, 10.0, 3.3, 100.0));
        dice.maybe(0.3, () -> options.put("offset", dice.oneOf(1.0, -2.5, 0.1, 12.0)));
        dice.maybe(0.15, () -> options.put("keyed", true));
        dice.maybe(0.1, () -> options.put("format", "0.00"));
        if (dice.chance(0.2)) {
            options.putObject("hard_bounds").put("min", dice.between(-20, 5)).put("max", dice.between(10, 60));
        } else if (magnitude(field) > 100 || dice.chance(0.3)) {
            options.put("min_doc_count", dice.oneOf(1, 1, 2));
        } else if (dice.chance(0.4)) {
            options.putObject("extended_bounds")
                    .put("min", dice.between(-20, 5))
                    .put("max", dice.between(10, 60));
        }
        return options;
    }

    private ObjectNode dateHistogram() {
        Field field = dateField();
        ObjectNode options = zoned(source(field));
        boolean fine = dice.chance(0.5);
        if (dice.chance(0.5)) {
            String unit = fine
                    ? dice.oneOf("1s", "minute", "1h", "hour")
                    : dice.oneOf("1d", "day", "1w", "1M", "quarter", "1y");
            options.put(dice.oneOf("calendar_interval", "calendar_interval", "interval"), unit);
        } else {
            String width = fine
                    ? dice.oneOf("7s", "7m", "30m", "45m", "90m", "2h", "3h")
                    : dice.oneOf("12h", "24h", "17h", "2d", "30d");
            options.put(dice.oneOf("fixed_interval", "fixed_interval", "interval"), width);
        }
        dice.maybe(0.25, () -> options.put("offset", dice.oneOf("+6h", "-90m", "1d", "+10m")));
        dice.maybe(0.1, () -> options.put("keyed", true));
        if (!options.has("missing") && !options.has("keyed")) {
            dice.maybe(0.2, () -> options.put("format", dice.oneOf("yyyy-MM-dd HH:mm", "epoch_millis")));
        }
        Field times = schema.named(Schema.TIMESTAMP);
        long centre = millis(times.value(dice));
        String bounds = dice.oneOf("extended_bounds", "extended_bounds", "hard_bounds");
        dice.maybe(
                0.3,
                () -> options.putObject(bounds)
                        .put("min", centre - dice.between(0, 200_000_000))
                        .put("max", centre + dice.between(0, 200_000_000)));
        boolean hourly = List.of("1h", "hour", "90m", "2h", "3h").stream().anyMatch(options.toString()::contains);
        if ((fine && !(hourly && dice.chance(0.3))) || dice.chance(0.2)) {
            options.put("min_doc_count", dice.oneOf(1, 1, 2));
        }
        return options;
    }

    private static long millis(JsonNode date) {
        return date.isNumber()
                ? date.asLong()
                : OffsetDateTime.parse(date.asText()).toInstant().toEpochMilli();
    }

    private ObjectNode ranges(Field field) {
        ObjectNode options = source(field).put("keyed", dice.chance(0.3));
        ArrayNode ranges = options.putArray("ranges");
        for (int count = dice.between(1, 4); count > 0; count--) {
            ObjectNode range = ranges.addObject();
            for (String end : List.of("from", "to")) {
                JsonNode value = field.value(dice);
                // Elasticsearch compares longs as doubles, which cannot tell the largest ones apart.
                if (dice.chance(0.7) && !(value.isIntegralNumber() && Math.abs(value.asDouble()) >= 0x1p53)) {
                    range.set(end, value);
                }
            }
            // Equal ranges would repeat a key of the reply.
            if ((options.path("keyed").asBoolean() && count > 1) || dice.chance(0.3)) {
                range.put("key", "r" + count);
            }
        }
        return options;
    }

    private ObjectNode addressRanges() {
        ObjectNode options = ranges(schema.named("address"));
        dice.maybe(
                0.5,
                () -> options.withArrayProperty("ranges")
                        .addObject()
                        .put("mask", dice.oneOf("10.0.0.0/8", "10.0.0.0/31", "0.0.0.0/0", "2001:db8::/32", "::/0")));
        return options;
    }

    private ObjectNode distances() {
        ObjectNode options = source(schema.named("place"))
                .put("origin", dice.between(-80, 80) + "," + dice.between(-170, 170))
                .put("unit", dice.oneOf("km", "mi"))
                .put("distance_type", dice.oneOf("arc", "arc", "plane"));
        ArrayNode ranges = options.putArray("ranges");
        ranges.addObject().put("to", dice.between(1000, 9000));
        ranges.addObject().put("from", dice.between(1000, 5000)).put("to", dice.between(5000, 12_000));
        // Elasticsearch miscounts rings that are not in ascending order.
        ranges.addObject().put("from", dice.between(5001, 12_000));
        return options;
    }

    private ObjectNode composite() {
        ObjectNode options = Dice.object().put("size", dice.between(1, 12));
        ArrayNode sources = options.putArray("sources");
        ObjectNode after = Dice.object();
        for (int count = dice.between(1, 3); count > 0; count--) {
            String name = "s" + count;
            String kind = dice.oneOf("terms", "terms", "histogram", "date_histogram");
            Field field = switch (kind) {
                case "terms" -> dice.chance(0.6) ? field(false, "keyword", "ip") : singleValued("integer", "double");
                case "histogram" -> singleValued("integer", "double");
                default -> singleValued("date");
            };
            ObjectNode source =
                    sources.addObject().putObject(name).putObject(kind).put("field", field.name());
            source.put("order", dice.oneOf("asc", "asc", "desc")).put("missing_bucket", dice.chance(0.4));
            after.set(name, field.value(dice));
            if (kind.equals("histogram")) {
                source.put("interval", dice.oneOf(5.0, 2.5));
            } else if (kind.equals("date_histogram")) {
                zoned(source).put("calendar_interval", dice.oneOf("1h", "1d", "1M"));
                after.put(name, millis(field.value(dice)));
            }
            if (source.path("missing_bucket").asBoolean() && dice.chance(0.3)) {
                after.putNull(name);
            }
        }
        dice.maybe(0.4, () -> options.set("after", after));
        return options;
    }
}
