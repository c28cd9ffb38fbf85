package dev.logbridge.gateway.compare;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;

/** Collects differences, and holds the comparisons that know nothing of searches. */
final class Differences {
    /** Compares the values of one key that both objects have. */
    @FunctionalInterface
    interface Member {
        void compare(String key, String path, JsonNode expected, JsonNode actual);
    }

    /** Compares the elements at one position of two arrays. */
    @FunctionalInterface
    interface Element {
        void compare(int position, String path, JsonNode expected, JsonNode actual);
    }

    private final List<Difference> found = new ArrayList<>();

    List<Difference> list() {
        return List.copyOf(found);
    }

    void add(String path, Object expected, Object actual) {
        found.add(new Difference(path, describe(expected), describe(actual)));
    }

    private static String describe(Object value) {
        return value instanceof JsonNode node && node.isMissingNode() ? "nothing" : value.toString();
    }

    void exactly(String path, JsonNode expected, JsonNode actual) {
        if (expected.equals(actual)) {
            return;
        }
        if (expected.isObject()) {
            members(path, expected, actual, (_, at, left, right) -> exactly(at, left, right));
        } else if (expected.isArray()) {
            elements(path, expected, actual, (_, at, left, right) -> exactly(at, left, right));
        } else {
            add(path, expected, actual);
        }
    }

    /** For values that each server makes up, such as a duration or a cursor. */
    void sameKind(String path, JsonNode expected, JsonNode actual) {
        if (expected.getNodeType() != actual.getNodeType()) {
            add(path, "a value like " + describe(expected), actual);
        }
    }

    void asSets(String path, JsonNode expected, JsonNode actual) {
        if (expected.size() != actual.size()
                || !expected.valueStream()
                        .collect(Collectors.toSet())
                        .equals(actual.valueStream().collect(Collectors.toSet()))) {
            add(path, expected, actual);
        }
    }

    void members(String path, JsonNode expected, JsonNode actual, Member member) {
        if (!expected.isObject() || !actual.isObject()) {
            if (!expected.equals(actual)) {
                add(path, expected, actual);
            }
            return;
        }
        var keys = new LinkedHashSet<String>();
        expected.fieldNames().forEachRemaining(keys::add);
        actual.fieldNames().forEachRemaining(keys::add);
        for (String key : keys) {
            if (expected.has(key) && actual.has(key)) {
                member.compare(key, path + "/" + key, expected.get(key), actual.get(key));
            } else {
                add(path + "/" + key, expected.path(key), actual.path(key));
            }
        }
    }

    void elements(String path, JsonNode expected, JsonNode actual, Element element) {
        if (!expected.isArray() || !actual.isArray()) {
            add(path, expected, actual);
        } else if (expected.size() != actual.size()) {
            add(path, expected.size() + " elements " + expected, actual.size() + " elements " + actual);
        } else {
            for (int i = 0; i < expected.size(); i++) {
                element.compare(i, path + "/" + i, expected.get(i), actual.get(i));
            }
        }
    }
}
