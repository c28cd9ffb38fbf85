package dev.logbridge.dsl.pipeline;

import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The way from a bucket to a number.
 *
 * @param steps names and keys alike, so {@code a['x']>b.avg} is {@code a}, {@code 'x'}, {@code b}, {@code avg}
 */
public record BucketsPath(String text, List<String> steps) {
    public BucketsPath {
        steps = List.copyOf(steps);
    }

    static BucketsPath parse(String text) {
        List<String> elements = Stream.of(text.split(">"))
                .map(String::strip)
                .filter(element -> !element.isEmpty())
                .toList();
        var steps = new ArrayList<String>();
        for (int i = 0; i < elements.size(); i++) {
            String element = elements.get(i);
            int bracket = element.indexOf('[');
            int dot = i == elements.size() - 1 ? element.lastIndexOf('.') : -1;
            if (bracket >= 0) {
                steps.add(element.substring(0, bracket));
                steps.add(element.endsWith("]") ? element.substring(bracket + 1, element.length() - 1) : "");
            } else if (dot >= 0) {
                steps.add(element.substring(0, dot));
                steps.add(element.substring(dot + 1));
            } else {
                steps.add(element);
            }
        }
        if (steps.isEmpty() || steps.contains("")) {
            throw RequestException.illegalArgument("Invalid path element in path [" + text + "]");
        }
        return new BucketsPath(text, steps);
    }

    public String first() {
        return steps.getFirst();
    }

    /** Whether it names a property of the bucket itself. */
    boolean isBuiltIn() {
        return Set.of("_count", "_key", "_bucket_count").contains(text);
    }
}
