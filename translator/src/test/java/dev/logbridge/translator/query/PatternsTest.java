package dev.logbridge.translator.query;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.util.automaton.Automaton;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.RegExp;
import org.junit.jupiter.api.Test;

class PatternsTest {
    private static final List<String> ATOMS =
            List.of("a", "b", "1", ".", "@", "#", "[^a]", "[a-b]", "[0-9]", "<1-11>", "()", "\\.", "😀");
    private static final List<String> SHAPES = List.of(
            "%s%s", "(%s|%s)", "(%s&%s)", "~(%s)", "(%s)*", "(%s)+", "(%s)?", "(%s){2}", "(%s){0,2}", "(%s){2,}");
    private static final List<String> LETTERS = List.of("a", "b", "1", "0", ".", "\n", "😀");

    private final Random random = new Random(1);

    @Test
    void acceptsWhatLuceneAccepts() {
        for (int i = 0; i < 1000; i++) {
            String source = regexp(3);
            Automaton lucene =
                    Operations.determinize(new RegExp(source).toAutomaton(), Operations.DEFAULT_DETERMINIZE_WORK_LIMIT);
            Pattern translated = Pattern.compile(Patterns.regexp(source).re2(), Pattern.DOTALL);
            for (int j = 0; j < 30; j++) {
                String text = Stream.generate(() -> pick(LETTERS))
                        .limit(random.nextInt(5))
                        .collect(Collectors.joining());
                assertThat(translated.matcher(text).matches())
                        .as("%s on [%s]", source, text)
                        .isEqualTo(lucene.getNumStates() > 0 && Operations.run(lucene, text));
            }
        }
    }

    private String regexp(int depth) {
        return depth == 0 || random.nextInt(5) == 0
                ? pick(ATOMS)
                : pick(SHAPES).formatted(regexp(depth - 1), regexp(depth - 1));
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
