package dev.logbridge.gateway.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One aggregation as the request defines it. */
record Definition(String name, String kind, JsonNode options, JsonNode children, boolean hasMeta) {
    private static final Set<String> NOT_KINDS = Set.of("aggs", "aggregations", "meta");

    static JsonNode childrenOf(JsonNode parent) {
        return parent.has("aggs") ? parent.path("aggs") : parent.path("aggregations");
    }

    /** @param key a key of the reply, which may carry the prefix that {@code typed_keys} adds */
    static Optional<Definition> find(JsonNode siblings, String key) {
        String name = siblings.has(key) ? key : key.substring(key.indexOf('#') + 1);
        JsonNode definition = siblings.path(name);
        return definition
                .propertyStream()
                .filter(entry -> !NOT_KINDS.contains(entry.getKey()))
                .findFirst()
                .map(entry -> new Definition(
                        name, entry.getKey(), entry.getValue(), childrenOf(definition), definition.has("meta")));
    }

    /** The first criterion of the order, such as {@code _count} or {@code latency.95}. */
    String firstOrder() {
        JsonNode order = options.path("order");
        JsonNode first = order.isArray() ? order.path(0) : order;
        return first.isObject() && !first.isEmpty() ? first.fieldNames().next() : "_count";
    }

    /** The result of the named aggregation in a bucket. */
    static JsonNode resultIn(JsonNode bucket, String name) {
        return bucket.propertyStream()
                .filter(entry -> entry.getKey().equals(name) || entry.getKey().endsWith("#" + name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
