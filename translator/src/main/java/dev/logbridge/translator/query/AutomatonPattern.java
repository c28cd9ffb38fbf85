package dev.logbridge.translator.query;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.lucene.util.automaton.Automaton;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.Transition;

/**
 * Writes an automaton as a pattern, for the operators that RE2 lacks. States are removed one at a time, and each path
 * through a removed state becomes an edge labelled with the path's pattern.
 */
final class AutomatonPattern {
    private static final int START = -1;
    private static final int END = -2;

    private final Map<Integer, Map<Integer, String>> outgoing = new TreeMap<>();
    private final Map<Integer, Set<Integer>> incoming = new TreeMap<>();
    private long size;

    private AutomatonPattern() {}

    static String of(Automaton source) {
        Automaton automaton = Operations.removeDeadStates(source);
        if (automaton.getNumStates() == 0) {
            return Patterns.NO_TEXT;
        }
        var graph = new AutomatonPattern();
        graph.link(START, 0, "");
        var remaining = new ArrayList<Integer>();
        for (int state = 0; state < automaton.getNumStates(); state++) {
            graph.copyEdges(automaton, state);
            remaining.add(state);
        }
        while (!remaining.isEmpty()) {
            Integer cheapest = Collections.min(remaining, Comparator.comparingLong(graph::paths));
            remaining.remove(cheapest);
            graph.remove(cheapest);
        }
        return graph.from(START).getOrDefault(END, Patterns.NO_TEXT);
    }

    private void copyEdges(Automaton automaton, int state) {
        var classes = new TreeMap<Integer, String>();
        var transition = new Transition();
        for (int left = automaton.initTransition(state, transition); left > 0; left--) {
            automaton.getNextTransition(transition);
            String range = Patterns.escape(transition.min)
                    + (transition.max == transition.min ? "" : "-" + Patterns.escape(transition.max));
            classes.merge(transition.dest, range, String::concat);
        }
        classes.forEach((target, ranges) -> link(state, target, "[" + ranges + "]"));
        if (automaton.isAccept(state)) {
            link(state, END, "");
        }
    }

    private void remove(int state) {
        Map<Integer, String> exits = from(state);
        exits.values().forEach(label -> size -= label.length());
        String loop = exits.remove(state);
        String stay = loop == null ? "" : "(?:" + loop + ")*";
        into(state).remove(state);
        exits.keySet().forEach(target -> into(target).remove(state));
        for (int source : into(state)) {
            String entry = Objects.requireNonNull(from(source).remove(state));
            size -= entry.length();
            exits.forEach((target, exit) -> link(source, target, entry + stay + exit));
        }
    }

    private void link(int source, int target, String label) {
        size += label.length();
        Patterns.checkSize(size);
        from(source).merge(target, label, (one, other) -> "(?:" + one + "|" + other + ")");
        into(target).add(source);
    }

    private long paths(int state) {
        return (long) into(state).size() * from(state).size();
    }

    private Map<Integer, String> from(int state) {
        return outgoing.computeIfAbsent(state, _ -> new TreeMap<>());
    }

    private Set<Integer> into(int state) {
        return incoming.computeIfAbsent(state, _ -> new TreeSet<>());
    }
}
