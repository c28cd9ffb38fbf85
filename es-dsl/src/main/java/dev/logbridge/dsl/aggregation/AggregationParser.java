package dev.logbridge.dsl.aggregation;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.pipeline.PipelineParser;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the value of {@code aggs}. */
public final class AggregationParser {
    /** Kinds that Elasticsearch has, in some version or licence, and Logbridge does not. */
    private static final Set<String> REFUSED = Set.of(
            "categorize_text",
            "children",
            "frequent_item_sets",
            "geo_line",
            "geohex_grid",
            "matrix_stats",
            "parent",
            "scripted_metric",
            "t_test",
            "time_series",
            "variable_width_histogram");

    /** The kinds whose faults Elasticsearch reports as a {@code parsing_exception}. */
    private static final Set<String> PLAIN_ERRORS =
            Set.of("filter", "filters", "global", "nested", "reverse_nested", "sampler", "top_hits");

    /** What Elasticsearch leaves on a filter whose query it simplified, and on the aggregations around that filter. */
    private static final String EMPTY_META = "{}";

    private AggregationParser() {}

    public static Aggregations parse(JsonValue value) {
        Aggregations root = level(value);
        PipelineParser.validate(root);
        return root;
    }

    private static Aggregations level(JsonValue value) {
        var list = new ArrayList<Aggregation>();
        var pipelines = new ArrayList<PipelineAggregation>();
        value.object().rest().forEach((name, definition) -> {
            if (name.isEmpty() || name.chars().anyMatch(c -> c == '[' || c == ']' || c == '>')) {
                throw RequestException.parsing("Invalid aggregation name [" + name
                        + "]. Aggregation names can contain any character except '[', ']', and '>'");
            }
            JsonObject body = definition.object();
            String meta =
                    body.get("meta").map(each -> each.object().value().json()).orElse(null);
            Aggregations children = children(body, name);
            Map.Entry<String, JsonValue> kind = kind(body, name);
            String type = kind.getKey();
            if (PipelineParser.handles(type)) {
                requireNone(children, name, type);
                pipelines.add(new PipelineAggregation(name, type, meta, PipelineParser.parse(type, kind.getValue())));
            } else {
                Spec spec = spec(name, type, kind.getValue());
                if (spec instanceof MetricSpec) {
                    requireNone(children, name, type);
                }
                boolean rewritten = (type.startsWith("filter")
                                && hasEmptyBool(kind.getValue().node()))
                        || children.list().stream().anyMatch(child -> EMPTY_META.equals(child.meta()));
                list.add(new Aggregation(name, type, meta == null && rewritten ? EMPTY_META : meta, spec, children));
            }
        });
        return new Aggregations(list, pipelines);
    }

    private static boolean hasEmptyBool(JsonNode query) {
        JsonNode bool = query.path("bool");
        return (bool.isObject() && bool.valueStream().allMatch(JsonNode::isEmpty))
                || query.valueStream().anyMatch(AggregationParser::hasEmptyBool);
    }

    private static Aggregations children(JsonObject body, String name) {
        Optional<JsonValue> brief = body.get("aggs");
        Optional<JsonValue> full = body.get("aggregations");
        if (brief.isPresent() && full.isPresent()) {
            throw RequestException.parsing("Found two sub aggregation definitions under [" + name + "]");
        }
        return brief.or(() -> full).map(AggregationParser::level).orElse(Aggregations.NONE);
    }

    private static Map.Entry<String, JsonValue> kind(JsonObject body, String name) {
        var kinds = body.rest();
        if (kinds.isEmpty()) {
            throw RequestException.parsing("Missing definition for aggregation [" + name + "]");
        }
        if (kinds.size() > 1) {
            throw RequestException.parsing("Found two aggregation type definitions in [" + name + "]: ["
                    + kinds.firstEntry().getKey() + "] and ["
                    + kinds.lastEntry().getKey() + "]");
        }
        return kinds.firstEntry();
    }

    private static void requireNone(Aggregations children, String name, String type) {
        if (!children.isEmpty()) {
            throw new RequestException(
                    400,
                    "aggregation_initialization_exception",
                    "Aggregator [" + name + "] of type [" + type + "] cannot accept sub-aggregations");
        }
    }

    private static Spec spec(String name, String type, JsonValue value) {
        if (REFUSED.contains(type)) {
            throw RequestException.unsupported("the [" + type + "] aggregation");
        }
        JsonObject body = value.object();
        Spec spec;
        try {
            Spec bucket = BucketParser.parse(name, type, body);
            spec = bucket == null ? MetricParser.parse(name, type, body) : bucket;
            if (spec != null) {
                body.finish();
            }
        } catch (RequestException e) {
            if (!e.type().equals("parsing_exception") || PLAIN_ERRORS.contains(type)) {
                throw e;
            }
            throw new RequestException(400, "x_content_parse_exception", "[" + type + "] " + e.reason());
        }
        if (spec == null) {
            throw RequestException.parsing("Unknown aggregation type [" + type + "]");
        }
        return spec;
    }
}
