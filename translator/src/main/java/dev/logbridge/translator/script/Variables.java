package dev.logbridge.translator.script;

import dev.logbridge.dsl.script.Term;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** The variables of one call, with their declared types. Painless has no shadowing, so one table serves. */
final class Variables<V> {
    private record Slot<V>(String type, V value) {}

    private final Map<String, Slot<V>> slots = new HashMap<>();

    Variables<V> copy() {
        var copy = new Variables<V>();
        copy.slots.putAll(slots);
        return copy;
    }

    void declare(String type, String name, V value) {
        slots.put(name, new Slot<>(type, value));
    }

    V get(String name) {
        Slot<V> slot = slots.get(name);
        if (slot == null) {
            throw Fault.unsupported("the class [" + name + "] as a value");
        }
        return slot.value();
    }

    String typeOf(String name) {
        Slot<V> slot = slots.get(name);
        return slot == null ? "def" : slot.type();
    }

    /** The class that a term names, if it names one. */
    Optional<String> className(Term term) {
        return term instanceof Term.Name(var _, String name) && !slots.containsKey(name)
                ? Optional.of(name)
                : Optional.empty();
    }

    /** Gives each variable a value made from its values in two copies. */
    void join(Variables<V> first, Variables<V> second, BinaryOperator<V> joiner) {
        slots.replaceAll((name, slot) -> new Slot<>(slot.type(), joiner.apply(first.get(name), second.get(name))));
    }

    /** Forgets the variables of a block that has ended. */
    void remove(String name) {
        slots.remove(name);
    }
}
