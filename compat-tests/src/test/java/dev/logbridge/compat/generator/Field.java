package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * A field of a generated index.
 *
 * @param type its mapping type, such as {@code keyword}
 * @param values what documents draw from; some are in no document
 * @param nestedPath the nested object that holds it, or empty
 */
public record Field(String name, String type, List<JsonNode> values, boolean multiValued, String nestedPath) {
    public JsonNode value(Dice dice) {
        return dice.pick(values);
    }
}
