package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Makes a search with a tree of aggregations up to four levels deep. */
final class AggregationTrees {
    private static final int LEVELS = 4;

    private final Dice dice;
    private final Schema schema;
    private final BucketOptions buckets;
    private int names;

    AggregationTrees(Dice dice, Schema schema) {
        this.dice = dice;
        this.schema = schema;
        this.buckets = new BucketOptions(dice, schema);
    }

    ObjectNode request() {
        ObjectNode request = Dice.object().put("size", 0);
        dice.maybe(0.4, () -> request.set("query", buckets.query()));
        request.set("aggs", level(dice.between(1, LEVELS), true, false));
        return request;
    }

    private ObjectNode level(int depth, boolean top, boolean nested) {
        ObjectNode level = Dice.object();
        for (int count = dice.oneOf(1, 1, 1, 2); count > 0; count--) {
            boolean bucket = dice.chance(depth > 1 ? 0.85 : 0.4);
            ObjectNode aggregation = bucket ? bucket(depth, top, nested) : metric(nested);
            // Without this, Elasticsearch adds an empty meta wherever it has rewritten a query.
            aggregation.putObject("meta").put("n", names);
            level.set("a" + names++, aggregation);
        }
        return level;
    }

    private ObjectNode bucket(int depth, boolean top, boolean nested) {
        String kind = nested
                ? dice.oneOf("terms", "terms", "histogram", "range", "missing", "reverse_nested", "reverse_nested")
                : dice.oneOf(
                        "terms",
                        "terms",
                        "terms",
                        "terms",
                        "date_histogram",
                        "date_histogram",
                        "date_histogram",
                        "histogram",
                        "auto_date_histogram",
                        "range",
                        "date_range",
                        "ip_range",
                        "filter",
                        "filters",
                        "missing",
                        "nested",
                        "geo_distance",
                        "geohash_grid",
                        "geotile_grid",
                        top ? "composite" : "terms",
                        top ? "rare_terms" : "filter",
                        top ? "global" : "filters",
                        // Below other buckets, Elasticsearch mixes up the cells of a matrix.
                        top ? "adjacency_matrix" : "filters");
        ObjectNode options = buckets.of(kind, nested);
        if (!top && kind.equals("date_histogram") && options.has("extended_bounds")) {
            // Inside an empty bucket, Elasticsearch applies the offset twice when it fills the bounds.
            options.remove("offset");
        }
        ObjectNode aggregation = Dice.object().set(kind, options);
        boolean inside = kind.equals("nested") || (nested && !kind.equals("reverse_nested"));
        if (depth > 1 && (kind.equals("auto_date_histogram") || kind.equals("rare_terms"))) {
            // Elasticsearch merges the first one's buckets afterwards, which spoils any order or cut inside them, and
            // forgets the second one's max_doc_count when it rewrites a filter inside.
            aggregation.withObject("/aggs/a" + names++ + "/stats").put("field", Schema.SEQUENCE);
        } else if (depth > 1) {
            aggregation.set("aggs", level(depth - 1, false, inside));
        }
        if (List.of("terms", "histogram", "date_histogram").contains(kind) && dice.chance(0.4)) {
            ArrayNode order = options.putArray("order");
            for (int count = dice.oneOf(1, 1, 2); count > 0; count--) {
                String target = dice.chance(0.5) ? dice.oneOf("_key", "_count") : orderPath(aggregation, inside, true);
                order.addObject().put(target, dice.oneOf("asc", "desc"));
            }
        }
        return aggregation;
    }

    /** Adds something to sort by, with exact values so that the order has one right answer. */
    private String orderPath(ObjectNode parent, boolean nested, boolean mayDescend) {
        String name = "a" + names++;
        ObjectNode added = parent.withObjectProperty("aggs").putObject(name);
        added.putObject("meta").put("n", names);
        if (mayDescend && dice.chance(0.3)) {
            String kind = nested ? "reverse_nested" : dice.oneOf("filter", "nested");
            added.set(kind, buckets.of(kind, nested));
            return dice.chance(0.4) ? name : name + ">" + orderPath(added, kind.equals("nested"), false);
        }
        String kind = dice.oneOf("min", "max", "avg", "sum", "value_count", "cardinality", "stats", "extended_stats");
        added.putObject(kind)
                .put("field", nested ? Schema.NESTED + ".quantity" : dice.oneOf("host.cores", Schema.SEQUENCE));
        return kind.endsWith("stats") ? name + "." + dice.oneOf("min", "max", "count") : name;
    }

    private ObjectNode metric(boolean nested) {
        String kind = dice.oneOf(
                "min",
                "max",
                "sum",
                "avg",
                "stats",
                "extended_stats",
                "value_count",
                "cardinality",
                "percentiles",
                nested ? "min" : dice.oneOf("weighted_avg", "median_absolute_deviation"),
                nested ? "max" : dice.oneOf("geo_bounds", "geo_centroid"),
                nested ? "sum" : "top_hits");
        ObjectNode options = switch (kind) {
            case "min", "max" ->
                buckets.source(buckets.field(nested, "long", "double", "float", "date", "date_nanos", "boolean"));
            case "value_count", "cardinality" -> buckets.source(buckets.termField(nested));
            case "geo_bounds" -> buckets.source(schema.named("place")).put("wrap_longitude", dice.chance(0.7));
            case "geo_centroid" -> buckets.source(schema.named("place"));
            case "weighted_avg" -> {
                ObjectNode weighted = Dice.object().set("value", buckets.source(summable(false)));
                weighted.putObject("weight").put("field", Schema.SEQUENCE);
                yield weighted;
            }
            case "top_hits" -> topHits();
            default -> buckets.source(summable(nested));
        };
        if (kind.equals("min") && options.path("field").asText().equals(Schema.UNMAPPED)) {
            // The least of an unmapped field makes Elasticsearch stop counting the buckets above it.
            options.put("field", Schema.SEQUENCE);
        }
        if (kind.equals("percentiles")) {
            options.put("keyed", dice.chance(0.6))
                    .putArray("percents")
                    .add(dice.oneOf(0, 10, 50))
                    .add(dice.oneOf(75.0, 99.9, 100.0));
        }
        if (kind.equals("extended_stats")) {
            dice.maybe(0.3, () -> options.put("sigma", 1.5));
        }
        return Dice.object().set(kind, options);
    }

    /** Where huge values of both signs cancel, a sum is nothing but rounding, which depends on the order of adding. */
    private Field summable(boolean nested) {
        List<Field> fields = (nested ? schema.nestedFields() : schema.fields())
                .stream()
                        .filter(field -> Schema.NUMBERS.contains(field.type()) && BucketOptions.magnitude(field) < 1e10)
                        .toList();
        return fields.isEmpty()
                ? new Field(Schema.UNMAPPED, "long", schema.named("host.cores").values(), false, "")
                : dice.pick(fields);
    }

    private ObjectNode topHits() {
        ObjectNode options = Dice.object().put("size", dice.between(1, 3)).put("from", dice.oneOf(0, 0, 1));
        options.putArray("_source").add(Schema.SEQUENCE);
        ArrayNode sort = options.putArray("sort");
        dice.maybe(
                0.6,
                () -> sort.addObject().put(dice.oneOf(Schema.TIMESTAMP, "level", "ratio"), dice.oneOf("asc", "desc")));
        sort.addObject().put(Schema.SEQUENCE, dice.oneOf("asc", "desc"));
        return options;
    }
}
