package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The {@code extended_bounds} or {@code hard_bounds} of a histogram. */
public record Bounds<T>(@Nullable T min, @Nullable T max) {
    static <T> Bounds<T> parse(JsonObject body, String key, Function<JsonValue, T> reader) {
        return body.get(key)
                .map(value -> Options.read(
                        value,
                        bounds -> new Bounds<T>(
                                bounds.get("min").map(reader).orElse(null),
                                bounds.get("max").map(reader).orElse(null))))
                .orElseGet(Bounds::open);
    }

    public static <T> Bounds<T> open() {
        return new Bounds<>(null, null);
    }

    public boolean isOpen() {
        return min == null && max == null;
    }

    public <R> Bounds<R> map(Function<T, R> function) {
        return new Bounds<>(min == null ? null : function.apply(min), max == null ? null : function.apply(max));
    }
}
