package dev.logbridge.platform.query;

import dev.logbridge.platform.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A condition on one value. Its constants have the type of the values that it is applied to. */
public sealed interface Test {
    Test ANY = new Range(null, false, null, false);

    record OneOf(List<Value> values) implements Test {
        public OneOf {
            values = List.copyOf(values);
        }
    }

    /** A null bound is open. Strings compare by their UTF-8 bytes. */
    record Range(
            @Nullable Value lower,
            boolean includeLower,
            @Nullable Value upper,
            boolean includeUpper) implements Test {}

    record Prefix(String prefix) implements Test {}

    /** The whole value matches a pattern in RE2's syntax, in which a dot also matches a line break. */
    record Pattern(String re2) implements Test {}

    record Not(Test test) implements Test {}

    static Test is(Value value) {
        return new OneOf(List.of(value));
    }
}
