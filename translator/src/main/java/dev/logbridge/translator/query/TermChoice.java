package dev.logbridge.translator.query;

import dev.logbridge.dsl.query.Expansion;
import dev.logbridge.platform.query.Test;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.lucene.util.automaton.CharacterRunAutomaton;
import org.apache.lucene.util.automaton.LevenshteinAutomata;

/** Says which of a field's terms a query stands for, when Lucene would keep only so many. */
sealed interface TermChoice {
    int limit();

    /** Tests that every wanted term passes. They keep the list of candidates short. */
    List<Test> sieves();

    /** The wanted terms among candidates in byte order, best first. */
    List<String> rank(List<String> candidates);

    /** The lowest terms that pass a test. */
    record First(Test test, int limit) implements TermChoice {
        @Override
        public List<Test> sieves() {
            return List.of(test);
        }

        @Override
        public List<String> rank(List<String> candidates) {
            return candidates;
        }
    }

    /** The terms most like a given one. */
    record Nearest(String term, int edits, Expansion expansion) implements TermChoice {
        /** Keeps the sieves within RE2's limits. */
        private static final int MAX_SIEVED_LENGTH = 500;

        @Override
        public int limit() {
            return expansion.maxTerms();
        }

        @Override
        public List<Test> sieves() {
            int[] points = term.codePoints().toArray();
            var sieves = new ArrayList<Test>();
            // An edit spoils at most two neighbouring pieces, so one piece is left whole.
            int pieces = 2 * edits + 1;
            if (points.length >= pieces) {
                sieves.add(new Test.Pattern(IntStream.range(0, pieces)
                        .mapToObj(i -> slice(points, points.length * i / pieces, points.length * (i + 1) / pieces))
                        .map(piece -> Patterns.literal(piece, false))
                        .collect(Collectors.joining("|", ".*(?:", ").*"))));
            }
            if (points.length <= MAX_SIEVED_LENGTH) {
                sieves.add(new Test.Pattern(
                        ".{" + Math.max(points.length - edits, 0) + "," + (points.length + edits) + "}"));
                String known = points.length == 0
                        ? ""
                        : term.codePoints()
                                .distinct()
                                .mapToObj(Patterns::escape)
                                .collect(Collectors.joining("", "[", "]*"));
                sieves.add(new Test.Pattern(known + (".?" + known).repeat(edits)));
            }
            if (expansion.prefixLength() > 0) {
                sieves.add(new Test.Prefix(slice(points, 0, Math.min(expansion.prefixLength(), points.length))));
            }
            return sieves;
        }

        @Override
        public List<String> rank(List<String> candidates) {
            if (candidates.isEmpty()) {
                return candidates;
            }
            int[] points = term.codePoints().toArray();
            int fixed = Math.min(expansion.prefixLength(), points.length);
            var automata = new LevenshteinAutomata(slice(points, fixed, points.length), expansion.transpositions());
            var similarity = new HashMap<String, Float>();
            for (int distance = edits; distance >= 0; distance--) {
                var within = new CharacterRunAutomaton(automata.toAutomaton(distance, slice(points, 0, fixed)));
                for (String candidate : candidates) {
                    if (within.run(candidate)) {
                        int shorter = Math.min(points.length, candidate.codePointCount(0, candidate.length()));
                        similarity.put(candidate, distance == 0 ? 1 : 1 - (float) distance / shorter);
                    }
                }
            }
            return candidates.stream()
                    .filter(similarity::containsKey)
                    .sorted(Comparator.comparing(candidate -> -similarity.getOrDefault(candidate, 0f)))
                    .toList();
        }

        private static String slice(int[] points, int from, int to) {
            return new String(points, from, to - from);
        }
    }
}
