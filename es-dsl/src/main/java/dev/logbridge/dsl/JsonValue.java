package dev.logbridge.dsl;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A piece of a request and the path that leads to it. Conversions are as lenient as Elasticsearch's ({@code "5"} is a
 * number, {@code "true"} a boolean), and a failed one names the path.
 */
public record JsonValue(JsonNode node, String path) {

    public JsonObject object() {
        if (!node.isObject()) {
            throw expected("an object");
        }
        return new JsonObject(this);
    }

    /** The elements of an array, or this value alone. */
    public List<JsonValue> oneOrMany() {
        return node.isArray() ? array() : List.of(this);
    }

    public List<JsonValue> array() {
        if (!node.isArray()) {
            throw expected("an array");
        }
        var elements = new ArrayList<JsonValue>(node.size());
        for (int i = 0; i < node.size(); i++) {
            elements.add(new JsonValue(node.get(i), path + "[" + i + "]"));
        }
        return elements;
    }

    public String text() {
        if (!node.isValueNode() || node.isNull()) {
            throw expected("a string");
        }
        return node.asText();
    }

    public List<String> texts() {
        return oneOrMany().stream().map(JsonValue::text).toList();
    }

    public Scalar scalar() {
        if (node.isBoolean()) {
            return new Scalar.Bool(node.booleanValue());
        }
        if (node.isIntegralNumber() && node.canConvertToLong()) {
            return new Scalar.Whole(node.longValue());
        }
        if (node.isFloatingPointNumber()) {
            return new Scalar.Fraction(node.doubleValue());
        }
        return new Scalar.Text(text());
    }

    public boolean bool() {
        return switch (node.isValueNode() ? node.asText() : "") {
            case "true" -> true;
            case "false" -> false;
            default -> throw expected("true or false");
        };
    }

    public double number() {
        try {
            return node.isNumber() ? node.doubleValue() : Double.parseDouble(text());
        } catch (NumberFormatException _) {
            throw expected("a number");
        }
    }

    /** Drops a fraction, as Elasticsearch does. */
    public long longValue() {
        double approximate = number();
        if (!(Math.abs(approximate) <= 0x1p63)) {
            throw expected("a number in the range of a long");
        }
        try {
            return Math.abs(approximate) < 1
                    ? 0
                    : new BigDecimal(text().strip()).toBigInteger().longValueExact();
        } catch (NumberFormatException | ArithmeticException _) {
            throw expected("a number in the range of a long");
        }
    }

    public int intValue() {
        long value = longValue();
        if (value != (int) value) {
            throw expected("a number in the range of an integer");
        }
        return (int) value;
    }

    /** The constant with this name, in any case. */
    public <E extends Enum<E>> E oneOf(Class<E> choices) {
        String name = text();
        for (E choice : choices.getEnumConstants()) {
            if (choice.name().equalsIgnoreCase(name)) {
                return choice;
            }
        }
        throw expected(
                "one of " + List.of(choices.getEnumConstants()).toString().toLowerCase(Locale.ROOT));
    }

    public boolean isObject() {
        return node.isObject();
    }

    public boolean isArray() {
        return node.isArray();
    }

    public boolean isNull() {
        return node.isNull();
    }

    /** This value as compact JSON, for parts of a request that are stored or echoed. */
    public String json() {
        return node.toString();
    }

    public RequestException invalid(String problem) {
        return RequestException.parsing(path.isEmpty() ? problem : problem + " at [" + path + "]");
    }

    private RequestException expected(String wanted) {
        String found = node.isValueNode()
                ? "[" + node.asText() + "]"
                : node.getNodeType().name().toLowerCase(Locale.ROOT);
        return invalid("expected " + wanted + " but found " + found);
    }
}
