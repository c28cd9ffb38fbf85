package dev.logbridge.translator.script;

import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The members of values that are at hand. Nothing here changes a value, and nothing uses reflection. */
final class Methods {
    /** Above the longest value that a log may hold in a keyword, and far below what would strain memory. */
    static final int MAX_TEXT_LENGTH = 10_000_000;

    private Methods() {}

    /** Painless reads {@code x.size} as a map's key, and otherwise as a call of its getter. */
    static @Nullable Object member(@Nullable Object target, String name) {
        return switch (target) {
            case null -> throw Fault.onNull("[" + name + "]");
            case Map<?, ?> map when !name.equals("empty") -> map.get(name);
            case List<?> list when name.equals("length") -> list.size();
            case List<?> list when Character.isDigit(name.charAt(0)) -> list.get(Integer.parseInt(name));
            default -> call(target, getter(name), new Arguments(List.of()));
        };
    }

    static String getter(String property) {
        String prefix = Set.of("empty", "naN", "infinite").contains(property) ? "is" : "get";
        return prefix + Character.toUpperCase(property.charAt(0)) + property.substring(1);
    }

    static @Nullable Object element(@Nullable Object target, @Nullable Object key) {
        if (target instanceof Map<?, ?> map) {
            return map.get(key);
        }
        List<?> list = Operations.as(List.class, target);
        return list.get(position(list, key));
    }

    /** A negative index counts from the end. */
    static int position(List<?> list, @Nullable Object key) {
        int index = Operations.index(key);
        return index < 0 ? index + list.size() : index;
    }

    static @Nullable Object call(@Nullable Object target, String name, Arguments arguments) {
        if (target == null) {
            throw Fault.onNull("[" + name + "]");
        }
        return switch (arguments.signature(name)) {
            case "toString/0" -> target.toString();
            case "equals/1" -> target.equals(arguments.any(0));
            default ->
                switch (target) {
                    case String text -> onText(text, name, arguments);
                    case Number number -> onNumber(number, name, arguments);
                    case Collection<?> values -> onCollection(values, name, arguments);
                    case Map<?, ?> map -> onMap(map, name, arguments);
                    case Map.Entry<?, ?> entry when name.equals("getKey") -> entry.getKey();
                    case Map.Entry<?, ?> entry when name.equals("getValue") -> entry.getValue();
                    case Temporal time -> TimeMethods.call(time, name, arguments);
                    case TimeMethods.Layout layout
                    when name.equals("format") -> layout.format(arguments.as(Temporal.class, 0));
                    default -> throw arguments.unsupported(name);
                };
        };
    }

    static void checkLength(long length) {
        if (length > MAX_TEXT_LENGTH) {
            throw Fault.unsupported("a string of more than " + MAX_TEXT_LENGTH + " characters");
        }
    }

    private static Object onText(String text, String name, Arguments arguments) {
        return switch (arguments.signature(name)) {
            case "length/0" -> text.length();
            case "isEmpty/0" -> text.isEmpty();
            case "trim/0" -> text.trim();
            case "toLowerCase/0" -> text.toLowerCase(Locale.ROOT);
            case "toUpperCase/0" -> text.toUpperCase(Locale.ROOT);
            case "contains/1" -> text.contains(arguments.text(0));
            case "startsWith/1" -> text.startsWith(arguments.text(0));
            case "endsWith/1" -> text.endsWith(arguments.text(0));
            case "equalsIgnoreCase/1" -> arguments.any(0) != null && text.equalsIgnoreCase(arguments.text(0));
            case "compareTo/1" -> text.compareTo(arguments.text(0));
            case "concat/1" -> text + arguments.text(0);
            case "indexOf/1" -> text.indexOf(arguments.text(0));
            case "indexOf/2" -> text.indexOf(arguments.text(0), arguments.index(1));
            case "lastIndexOf/1" -> text.lastIndexOf(arguments.text(0));
            case "substring/1" -> text.substring(arguments.index(0));
            case "substring/2" -> text.substring(arguments.index(0), arguments.index(1));
            case "splitOnToken/1" -> split(text, arguments.text(0));
            case "replace/2" -> {
                checkLength((long) (split(text, arguments.text(0)).size() - 1)
                        * arguments.text(1).length());
                yield text.replace(arguments.text(0), arguments.text(1));
            }
            default -> throw arguments.unsupported(name);
        };
    }

    private static List<String> split(String text, String token) {
        return List.of(text.split(Pattern.quote(token), -1));
    }

    private static Object onNumber(Number number, String name, Arguments arguments) {
        return switch (arguments.signature(name)) {
            case "intValue/0" -> number.intValue();
            case "longValue/0" -> number.longValue();
            case "floatValue/0" -> number.floatValue();
            case "doubleValue/0" -> number.doubleValue();
            case "isNaN/0" -> Double.isNaN(number.doubleValue());
            case "isInfinite/0" -> Double.isInfinite(number.doubleValue());
            default -> throw arguments.unsupported(name);
        };
    }

    private static @Nullable Object onCollection(Collection<?> values, String name, Arguments arguments) {
        return switch (arguments.signature(name)) {
            case "size/0", "getLength/0" -> values.size();
            case "isEmpty/0" -> values.isEmpty();
            case "contains/1" -> new ArrayList<>(values).contains(arguments.any(0));
            case "indexOf/1" -> new ArrayList<>(values).indexOf(arguments.any(0));
            case "get/1" -> Operations.as(List.class, values).get(arguments.index(0));
            default -> throw arguments.unsupported(name);
        };
    }

    private static @Nullable Object onMap(Map<?, ?> map, String name, Arguments arguments) {
        return switch (arguments.signature(name)) {
            case "size/0" -> map.size();
            case "isEmpty/0" -> map.isEmpty();
            case "get/1" -> map.get(arguments.any(0));
            case "getOrDefault/2" -> map.containsKey(arguments.any(0)) ? map.get(arguments.any(0)) : arguments.any(1);
            case "containsKey/1" -> map.containsKey(arguments.any(0));
            case "containsValue/1" -> map.containsValue(arguments.any(0));
            case "keySet/0" -> map.keySet();
            case "values/0" -> map.values();
            case "entrySet/0" -> map.entrySet();
            default -> throw arguments.unsupported(name);
        };
    }
}
