package dev.logbridge.translator.search;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.mapping.ValueFormat;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A field that a hit takes from the platform's values rather than from its source.
 *
 * @param slot where the values are among the hit's
 */
record DocValueField(String name, int slot, ValueFormat format) {
    /** Elasticsearch keeps doc values in order: numbers with their repeats, text and addresses without. */
    void addTo(Map<String, Reply> fields, Hit hit) {
        List<Value> values = hit.values().get(slot);
        if (values.size() > 1) {
            Stream<Value> sorted = values.stream().sorted(DocValueField::compare);
            boolean isSet = values.getFirst() instanceof Value.Text || values.getFirst() instanceof Value.Address;
            values = (isSet ? sorted.distinct() : sorted).toList();
        }
        for (Value value : values) {
            FieldArray.append(fields, name, (json, _) -> format.write(json, value));
        }
    }

    private static int compare(Value left, Value right) {
        return switch (left) {
            case Value.Whole(long whole) -> Long.compare(whole, right.asLong());
            case Value.Text _, Value.Address _ -> Arrays.compareUnsigned(bytes(left), bytes(right));
            default -> Double.compare(left.asDouble(), right.asDouble());
        };
    }

    private static byte[] bytes(Value value) {
        return value instanceof Value.Address address
                ? address.bytes()
                : value.asText().getBytes(StandardCharsets.UTF_8);
    }
}
