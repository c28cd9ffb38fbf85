package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.RequestException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.opensearch.grok.Grok;
import org.opensearch.grok.MatcherWatchdog;

/** The {@code grok} processor. The library has Elasticsearch's dictionary and its dialect of regular expressions. */
final class GrokProcessor {
    private static final String MATCH_INDEX = "_ingest._grok_match_index";
    private static final Pattern REFERENCE = Pattern.compile("%\\{(\\w+)");
    private static final int MAX_REFERENCES = 5000;
    private static final long LIMIT_MILLIS = BoundedText.LIMIT.toMillis();
    private static final MatcherWatchdog WATCHDOG = MatcherWatchdog.newInstance(
            LIMIT_MILLIS / 4,
            LIMIT_MILLIS,
            () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()),
            (delay, check) -> CompletableFuture.delayedExecutor(delay, TimeUnit.MILLISECONDS)
                    .execute(check));

    private GrokProcessor() {}

    static Processor create(ProcessorOptions options) {
        List<String> patterns = options.require("patterns").texts();
        if (patterns.isEmpty()) {
            throw options.invalid("patterns", "List of patterns must not be empty");
        }
        var dictionary = new HashMap<>(Grok.BUILTIN_PATTERNS);
        options.json()
                .get("pattern_definitions")
                .ifPresent(all ->
                        all.object().rest().forEach((name, definition) -> dictionary.put(name, definition.text())));
        boolean trace = options.flag("trace_match");
        String alternatives = IntStream.range(0, patterns.size())
                .mapToObj(i -> (trace ? "(?<" + MATCH_INDEX + "." + i + ">" : "(?:") + patterns.get(i) + ")")
                .collect(Collectors.joining("|"));
        Grok grok;
        try {
            checkExpansion(alternatives, dictionary);
            grok = new Grok(dictionary, alternatives, WATCHDOG, _ -> {});
        } catch (RuntimeException e) {
            throw options.invalid("patterns", "Invalid regex pattern found in: " + patterns + ". " + e.getMessage());
        }
        return options.reading((document, value) -> captures(grok, options.asString(value))
                .forEach((field, captured) -> {
                    if (field.startsWith(MATCH_INDEX + ".")) {
                        document.set(MATCH_INDEX, field.substring(MATCH_INDEX.length() + 1));
                    } else {
                        document.set(field, captured);
                    }
                }));
    }

    private static Map<String, Object> captures(Grok grok, String text) {
        Map<String, Object> captures;
        try {
            captures = grok.captures(text);
        } catch (RuntimeException e) {
            // The library has no type of its own for a timeout or a failed conversion.
            throw RequestException.illegalArgument(String.valueOf(e.getMessage()));
        }
        if (captures == null) {
            throw RequestException.illegalArgument(
                    "Provided Grok expressions do not match field value: [" + text + "]");
        }
        return captures;
    }

    /** A few definitions that each use the next twice would expand without bound. */
    private static void checkExpansion(String pattern, Map<String, String> dictionary) {
        var pending = new ArrayDeque<>(List.of(pattern));
        int references = 0;
        while (!pending.isEmpty()) {
            for (Matcher reference = REFERENCE.matcher(pending.pop()); reference.find(); ) {
                if (++references > MAX_REFERENCES) {
                    throw new IllegalArgumentException(
                            "it is circular, or expands to over " + MAX_REFERENCES + " patterns");
                }
                pending.add(dictionary.getOrDefault(reference.group(1), ""));
            }
        }
    }
}
