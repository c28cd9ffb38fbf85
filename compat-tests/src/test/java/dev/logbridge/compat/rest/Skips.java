package dev.logbridge.compat.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Set;
import java.util.stream.Stream;

/** The tests' own {@code skip} sections, read for version 7.10.2. */
final class Skips {
    private static final int[] VERSION = {7, 10, 2};
    private static final Set<String> FEATURES = Set.of(
            "warnings",
            "allowed_warnings",
            "headers",
            "contains",
            "arbitrary_key",
            "stash_in_path",
            "stash_in_key",
            "embedded_stash_key",
            "default_shards",
            "no_xpack",
            "node_selector",
            "catch_unauthorized");

    private Skips() {}

    static boolean applies(RestSpec.Scenario scenario) {
        return Stream.of(scenario.setup(), scenario.steps(), scenario.teardown())
                .flatMap(JsonNode::valueStream)
                .map(step -> step.path("skip"))
                .anyMatch(skip -> coversVersion(skip.path("version").asText()) || lacksFeature(skip.path("features")));
    }

    private static boolean lacksFeature(JsonNode features) {
        Stream<String> names = features.isTextual()
                ? Arrays.stream(features.asText().split(", *"))
                : features.valueStream().map(JsonNode::asText);
        return !names.allMatch(FEATURES::contains);
    }

    private static boolean coversVersion(String ranges) {
        return ranges.strip().equals("all")
                || Arrays.stream(ranges.split(","))
                        .map(range -> range.split("-", -1))
                        .anyMatch(ends -> ends.length == 2
                                && (ends[0].isBlank() || Arrays.compare(numbers(ends[0]), VERSION) <= 0)
                                && (ends[1].isBlank() || Arrays.compare(numbers(ends[1]), VERSION) >= 0));
    }

    private static int[] numbers(String version) {
        return Arrays.stream(version.strip().split("\\."))
                .limit(3)
                .mapToInt(Integer::parseInt)
                .toArray();
    }
}
