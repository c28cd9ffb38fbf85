package dev.logbridge.translator.script;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Everything that changes a list or a map. Only the interpreter may, since a compiled script takes every branch. */
final class Mutations {
    /** A lambda, ready to be called. */
    interface Closure {
        @Nullable
        Object call(List<@Nullable Object> arguments);
    }

    private Mutations() {}

    static void store(@Nullable Object target, @Nullable Object key, @Nullable Object value) {
        if (target instanceof Map) {
            map(target).put(key, value);
        } else {
            list(target).set(Methods.position(list(target), key), value);
        }
    }

    static Object create(String type, Arguments arguments) {
        return switch (arguments.signature(type)) {
            case "ArrayList/0" -> new ArrayList<>();
            case "ArrayList/1" -> new ArrayList<>(collection(arguments.any(0)));
            case "HashMap/0" -> new HashMap<>();
            case "HashMap/1" -> new HashMap<>(map(arguments.any(0)));
            case "HashSet/0" -> new HashSet<>();
            case "HashSet/1" -> new HashSet<>(collection(arguments.any(0)));
            default -> throw Fault.unsupported("[new " + type + "]");
        };
    }

    /** Calls any method, whether it changes its target or not. */
    static @Nullable Object call(@Nullable Object target, String name, Arguments arguments) {
        return switch (target) {
            case Closure closure -> closure.call(arguments.values());
            case Map<?, ?> _ -> onMap(map(target), name, arguments);
            case Collection<?> _ -> onCollection(collection(target), name, arguments);
            case null, default -> Methods.call(target, name, arguments);
        };
    }

    private static @Nullable Object onMap(Map<@Nullable Object, @Nullable Object> map, String name, Arguments given) {
        switch (given.signature(name)) {
            case "put/2" -> {
                return map.put(given.any(0), given.any(1));
            }
            case "putIfAbsent/2" -> {
                return map.putIfAbsent(given.any(0), given.any(1));
            }
            case "remove/1" -> {
                return map.remove(given.any(0));
            }
            case "putAll/1" -> map.putAll(map(given.any(0)));
            case "clear/0" -> map.clear();
            default -> {
                return Methods.call(map, name, given);
            }
        }
        return null;
    }

    private static @Nullable Object onCollection(Collection<@Nullable Object> values, String name, Arguments given) {
        return switch (given.signature(name)) {
            case "add/1" -> values.add(given.any(0));
            case "addAll/1" -> values.addAll(collection(given.any(0)));
            case "removeAll/1" -> values.removeAll(new HashSet<>(collection(given.any(0))));
            case "set/2" -> list(values).set(given.index(0), given.any(1));
            case "remove/1" ->
                values instanceof List ? list(values).remove(given.index(0)) : (Object) values.remove(given.any(0));
            case "removeIf/1" -> values.removeIf(value -> passes(given, value));
            case "any/1" -> values.stream().anyMatch(value -> passes(given, value));
            case "every/1" -> values.stream().allMatch(value -> passes(given, value));
            case "add/2" -> {
                list(values).add(given.index(0), given.any(1));
                yield null;
            }
            case "clear/0" -> {
                values.clear();
                yield null;
            }
            default -> Methods.call(values, name, given);
        };
    }

    private static boolean passes(Arguments given, @Nullable Object value) {
        return Operations.truth(given.as(Closure.class, 0).call(Collections.singletonList(value)));
    }

    @SuppressWarnings("unchecked") // Painless has no generics.
    private static Map<@Nullable Object, @Nullable Object> map(@Nullable Object value) {
        return Operations.as(Map.class, value);
    }

    @SuppressWarnings("unchecked")
    private static List<@Nullable Object> list(@Nullable Object value) {
        return Operations.as(List.class, value);
    }

    @SuppressWarnings("unchecked")
    static Collection<@Nullable Object> collection(@Nullable Object value) {
        return Operations.as(Collection.class, value);
    }
}
