package dev.logbridge.dsl.sql;

import java.util.IdentityHashMap;
import java.util.Map;

/** Where each term of a statement was written. */
public final class Positions {
    private final Map<Term, Position> places = new IdentityHashMap<>();

    void put(Term term, Position position) {
        places.putIfAbsent(term, position);
    }

    /** A term that nobody wrote, such as a column of {@code *}, stands at the start. */
    public Position of(Term term) {
        return places.getOrDefault(term, new Position(1, 1));
    }
}
