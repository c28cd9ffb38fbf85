package dev.logbridge.translator.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.script.Script;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(30)
class ScriptInterpreterTest {
    static Stream<Arguments> results() {
        return Stream.of(
                arguments("1 + 2 * 3 - 4 / 3", 6),
                arguments("2147483647 + 1", Integer.MIN_VALUE),
                arguments("2147483647 + 1L", 2_147_483_648L),
                arguments("-7 % 3", -1),
                arguments("1 / 3f", 1 / 3f),
                arguments("-1 >>> 28", 15),
                arguments("int a = 5; (a) - 1", 4),
                arguments("int a = 5; (double) -a", -5.0),
                arguments("int a = 8; a / 2 / 2", 2),
                arguments("true ? 1 : 2.0", 1.0),
                arguments("def a = 1; true ? a : 2.0", 1),
                arguments("1 == 1L && 1 == 1.0 && !(1 == '1')", true),
                arguments("1 + 1 + 'a' + 1 + null", "2a1null"),
                arguments("int i = 1; i += 1.9; i++ + i", 5),
                arguments("if (false) if (true) return 1; else return 2; 3", 3),
                arguments("int f(int n) { n < 2 ? 1 : n * f(n - 1) } f(5)", 120),
                arguments("def m = ['a': [1, 2]]; m.a[-1] + (m.b?.c ?: 10)", 12),
                arguments("int n = 0; for (int i = 0; ; i++) { if (i > 3) break; n += i } n // done", 6),
                arguments("int x = 199; " + chain(100) + "return 0", 0));
    }

    @ParameterizedTest
    @MethodSource
    void results(String source, Object expected) {
        assertThat(run(source)).isEqualTo(expected);
    }

    static Stream<Arguments> failures() {
        return Stream.of(
                arguments("1 +", "at offset 3"),
                arguments("1 2", "at offset 2"),
                arguments("'open", "unexpected character at offset 0"),
                arguments("3000000000", "Invalid int constant"),
                arguments("1 + x", "cannot resolve symbol [x] at offset 4"),
                arguments("int a = 1; int a = 2", "already defined"),
                arguments("1 + 1 / 0", "/ by zero at offset 6"),
                arguments("int a = 1L", "Cannot cast from [long] to [int]"),
                arguments("def a = /x+/", "a regular expression in a script, at offset 8"),
                arguments("try { 1 } catch (Exception e) { 2 }", "[try]"),
                arguments("'a'.getClass()", "[getClass/0]"),
                arguments("System.exit(1)", "[System.exit/1]"),
                arguments("while (true) {} 1", "steps"),
                arguments("int f() { f() } f()", "calls nested"),
                arguments("def s = 'ab'; while (true) { s += s }", "a string of more than"),
                arguments("def a = []; a.add(a); a", "contains itself"),
                arguments("def a = [1]; for (int i = 0; i < 60; i++) { a = [a, a] } a", "steps"),
                arguments("(".repeat(5000) + "1" + ")".repeat(5000), "nesting deeper"),
                arguments("1" + "+1".repeat(20_000), "nesting deeper"),
                arguments("!".repeat(20_000) + "true", "nesting deeper"),
                arguments("int x = 0; " + chain(1000) + "return 0", "nesting deeper"),
                arguments("1".repeat(70_000), "exceeded max allowed inline script size"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource
    void failures(String source, String problem) {
        assertThatThrownBy(() -> run(source)).isInstanceOfSatisfying(RequestException.class, failure -> {
            assertThat(failure.status()).isEqualTo(400);
            assertThat(Objects.requireNonNullElse(failure.cause(), failure).reason())
                    .contains(problem);
        });
    }

    @Test
    void aRunCannotChangeTheParametersOfTheNext() {
        var script = new Script(
                "params.list.add(1); params.list.size()", Script.Language.PAINLESS, Map.of("list", new ArrayList<>()));
        ScriptInterpreter interpreter = ScriptInterpreter.of(script);
        interpreter.run(Map.of());
        assertThat(interpreter.run(Map.of())).isEqualTo(1);
    }

    private static String chain(int branches) {
        return IntStream.range(0, branches)
                .mapToObj(i -> "if (x == " + i + ") { return " + i + " } else ")
                .collect(Collectors.joining());
    }

    private static Object run(String source) {
        return ScriptInterpreter.of(Script.painless(source)).run(Map.of());
    }
}
