package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.Optional;
import java.util.function.Function;

/** Readers for the kinds of option that many aggregations share. */
final class Options {
    private enum Direction {
        ASC,
        DESC
    }

    private Options() {}

    static int atLeast(JsonObject body, String key, int least, int fallback) {
        return between(body, key, least, Integer.MAX_VALUE, fallback);
    }

    static int between(JsonObject body, String key, int least, int most, int fallback) {
        Optional<JsonValue> given = body.get(key);
        int value = given.map(JsonValue::intValue).orElse(fallback);
        if (given.isPresent() && (value < least || value > most)) {
            String range = most == Integer.MAX_VALUE ? "at least " + least : "between " + least + " and " + most;
            throw given.get().invalid("[" + key + "] must be " + range + ". Found [" + value + "]");
        }
        return value;
    }

    static long count(JsonObject body, String key, long fallback) {
        long value = body.get(key).map(JsonValue::longValue).orElse(fallback);
        if (value < 0) {
            throw body.require(key).invalid("[" + key + "] must be greater than or equal to 0. Found [" + value + "]");
        }
        return value;
    }

    static double number(JsonObject body, String key, double fallback) {
        return body.get(key).map(Options::finite).orElse(fallback);
    }

    static double finite(JsonValue value) {
        double number = value.number();
        if (!Double.isFinite(number)) {
            throw value.invalid("expected a finite number but found [" + number + "]");
        }
        return number;
    }

    static boolean descending(JsonValue value) {
        return value.oneOf(Direction.class) == Direction.DESC;
    }

    /** Reads an object and refuses the keys that the reader left. */
    static <T> T read(JsonValue value, Function<JsonObject, T> reader) {
        JsonObject object = value.object();
        T result = reader.apply(object);
        object.finish();
        return result;
    }

    /** The error for an option that Elasticsearch checks on its shards. */
    static RequestException rejected(String reason) {
        return RequestException.illegalArgument(reason).inSearchPhase();
    }
}
