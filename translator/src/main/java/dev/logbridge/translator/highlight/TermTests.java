package dev.logbridge.translator.highlight;

import com.google.re2j.Pattern;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Test;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Applies the platform's tests to tokens. */
final class TermTests {
    private TermTests() {}

    static Predicate<String> compile(Test test) {
        return switch (test) {
            case Test.OneOf(List<Value> values) ->
                values.stream().map(Value::asText).collect(Collectors.toSet())::contains;
            case Test.Prefix(String prefix) -> term -> term.startsWith(prefix);
            case Test.Pattern(String re2) -> Pattern.compile(re2, Pattern.DOTALL)::matches;
            case Test.Not(Test inner) -> compile(inner).negate();
            case Test.Range(Value lower, boolean includeLower, Value upper, boolean includeUpper) ->
                term -> (lower == null || compare(term, lower) >= (includeLower ? 0 : 1))
                        && (upper == null || compare(term, upper) <= (includeUpper ? 0 : -1));
        };
    }

    private static int compare(String term, Value bound) {
        return Arrays.compareUnsigned(
                term.getBytes(StandardCharsets.UTF_8), bound.asText().getBytes(StandardCharsets.UTF_8));
    }
}
