package dev.logbridge.compat.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logbridge.compat.support.Server;
import dev.logbridge.compat.support.Servers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Counts every test that Elasticsearch itself passes, and fails if one that is not a known failure fails. The tests
 * delete all indices, so they always get a server of their own.
 *
 * <p>System properties: {@code suites} (a list), {@code case} (a pattern), {@code verbose} (print known failures
 * too), and {@code record} ({@code logbridge} or {@code reference}: rewrite that server's list of failures).
 */
class RestSuitesTest {
    private static final Map<String, List<String>> GROUPS = new TreeMap<>(Map.of(
            "search",
            List.of("search", "msearch", "count", "scroll", "field_caps"),
            "aggregations",
            List.of("search.aggregation"),
            "documents",
            List.of("index", "create", "get", "get_source", "exists", "mget", "update", "delete", "bulk"),
            "indices",
            Stream.of(
                            "put_mapping",
                            "get_mapping",
                            "get_field_mapping",
                            "put_alias",
                            "get_alias",
                            "delete_alias",
                            "exists_alias",
                            "update_aliases",
                            "put_template",
                            "get_template",
                            "exists_template",
                            "put_index_template",
                            "get_index_template")
                    .map(suite -> "indices." + suite)
                    .toList()));

    private final String record = System.getProperty("record", "");
    private final Map<String, Optional<String>> outcomes = new LinkedHashMap<>();

    @Test
    void nothingThatPassedFails() throws IOException {
        boolean reference = record.equals("reference");
        var referenceFailures = new FailureList("reference-failures.tsv");
        FailureList known = reference ? referenceFailures : new FailureList("known-failures.tsv");
        Pattern picked = Pattern.compile(System.getProperty("case", ""));
        try (var spec = new RestSpec();
                Server server = reference ? Servers.newElasticsearch() : Servers.newLogbridge()) {
            for (String suite : suites()) {
                spec.scenarios(suite).stream()
                        .filter(test -> !Skips.applies(test)
                                && picked.matcher(test.name()).find())
                        .filter(test -> reference || !referenceFailures.contains(test.name()))
                        .forEach(test -> outcomes.put(test.name(), new ScenarioRun(spec, server.backend()).run(test)));
            }
        }
        assertThat(outcomes).as("tests that were picked").isNotEmpty();
        print(known);
        if (record.isEmpty()) {
            assertThat(outcomes.keySet().stream()
                            .filter(test -> outcomes.get(test).isPresent() && !known.contains(test)))
                    .as("tests that fail and are not in known-failures.tsv")
                    .isEmpty();
        } else {
            known.rewrite(outcomes);
        }
    }

    /** A group's name after an at sign stands for its suites. */
    private static List<String> suites() {
        String given = System.getProperty("suites", "");
        return given.isEmpty()
                ? GROUPS.values().stream().flatMap(List::stream).toList()
                : Arrays.stream(given.split(","))
                        .flatMap(
                                name -> name.startsWith("@") ? GROUPS.get(name.substring(1)).stream() : Stream.of(name))
                        .toList();
    }

    private void print(FailureList known) {
        var byGroup = new TreeMap<String, List<Boolean>>();
        outcomes.forEach((test, failure) -> {
            if (failure.isPresent() && (Boolean.getBoolean("verbose") || !known.contains(test))) {
                System.out.println("FAILS " + test + "\n      " + failure.get());
            } else if (failure.isEmpty() && known.contains(test)) {
                System.out.println("NOW PASSES " + test);
            }
            byGroup.computeIfAbsent(groupOf(test.split("/", 2)[0]), _ -> new ArrayList<>())
                    .add(failure.isEmpty());
        });
        byGroup.forEach((group, results) -> {
            int passed = Collections.frequency(results, true);
            System.out.printf(
                    Locale.ROOT,
                    "%s: %d of %d pass (%.1f%%)%n",
                    group,
                    passed,
                    results.size(),
                    100.0 * passed / results.size());
        });
    }

    private static String groupOf(String suite) {
        return GROUPS.keySet().stream()
                .filter(group -> GROUPS.get(group).contains(suite))
                .findFirst()
                .orElse(suite);
    }
}
