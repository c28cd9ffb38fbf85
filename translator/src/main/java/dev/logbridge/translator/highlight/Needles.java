package dev.logbridge.translator.highlight;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What is looked for in one field. It is filled once, before any hit is seen. */
final class Needles {
    /** @param label matches with one label count as one term when fragments are ranked */
    record Match(Token token, String label) {}

    private final Set<String> terms = new HashSet<>();
    private final Map<Test, Predicate<String>> patterns = new LinkedHashMap<>();
    private final Map<Filter.Phrase, PhraseFinder> phrases = new LinkedHashMap<>();

    void add(Test test) {
        if (test instanceof Test.OneOf(List<Value> values)) {
            values.forEach(value -> terms.add(value.asText()));
        } else {
            patterns.computeIfAbsent(test, TermTests::compile);
        }
    }

    void add(Filter.Phrase phrase) {
        phrases.computeIfAbsent(phrase, PhraseFinder::new);
    }

    boolean isEmpty() {
        return terms.isEmpty() && patterns.isEmpty() && phrases.isEmpty();
    }

    /** The matches, in the order of the tokens. */
    List<Match> find(List<Token> tokens) {
        var inPhrases = new BitSet();
        phrases.values().forEach(phrase -> phrase.mark(tokens, inPhrases));
        var matches = new ArrayList<Match>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (inPhrases.get(i) || terms.contains(token.term())) {
                matches.add(new Match(token, token.term()));
            }
            int number = 0;
            for (Predicate<String> pattern : patterns.values()) {
                if (pattern.test(token.term())) {
                    matches.add(new Match(token, "\0" + number));
                }
                number++;
            }
        }
        return matches;
    }
}
