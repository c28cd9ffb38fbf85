package dev.logbridge.translator.index;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import java.util.List;

/**
 * The part of the catalog on which the current caller has a right. Rights are on concrete indices: an alias gives
 * none, and a backing index goes by the name of its data stream.
 */
record Permitted(CatalogState state, Clearance clearance, Right right) {
    /** For the purpose of the current request. */
    static Permitted in(CatalogState state) {
        return in(state, Clearance.current().purpose());
    }

    static Permitted in(CatalogState state, Right right) {
        return new Permitted(state, Clearance.current(), right);
    }

    boolean index(String name) {
        return clearance.isUnrestricted() || clearance.caller().may(right, state.streamOrSelf(name));
    }

    /** Whether all that the name stands for is permitted. A free name is judged as it is, so that 404 leaks nothing. */
    boolean wholly(String name) {
        List<String> members = state.members(name);
        return members.isEmpty() ? index(name) : members.stream().allMatch(this::index);
    }

    boolean partly(String name) {
        return state.members(name).stream().anyMatch(this::index);
    }

    void require(String name) {
        if (!wholly(name)) {
            throw refusal(name);
        }
    }

    RequestException refusal(String name) {
        return clearance.refusal(right, name);
    }

    /** Keeps the names that stand for something permitted. */
    List<String> among(List<String> names) {
        if (clearance.isUnrestricted()) {
            return names;
        }
        clearance
                .caller()
                .expect(names.stream()
                        .flatMap(name -> state.members(name).stream())
                        .map(state::streamOrSelf)
                        .distinct()
                        .toList());
        return names.stream().filter(this::partly).toList();
    }
}
