package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.RequestException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The {@code dissect} processor, which cuts text at fixed delimiters. */
final class DissectProcessor {
    private static final Pattern KEY = Pattern.compile("%\\{([^}]*)}");
    private static final Pattern KEY_PARTS = Pattern.compile("([+?*&]?)(.*?)(?:/(\\d{1,9}))?(->)?", Pattern.DOTALL);

    /** @param delimiter the text that follows the key */
    private record Key(String modifier, String name, int order, boolean padded, String delimiter) {}

    private record Capture(Key key, String value) {}

    private final String pattern;
    private final String appendSeparator;
    private final String lead;
    private final List<Key> keys = new ArrayList<>();

    private DissectProcessor(String pattern, String appendSeparator) {
        this.pattern = pattern;
        this.appendSeparator = appendSeparator;
        String[] pieces = KEY.splitWithDelimiters(pattern, -1);
        lead = pieces[0];
        for (int i = 1; i < pieces.length; i += 2) {
            Matcher parts = KEY_PARTS.matcher(pieces[i].substring(2, pieces[i].length() - 1));
            if (parts.matches()) {
                int order = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
                keys.add(new Key(parts.group(1), parts.group(2), order, parts.group(4) != null, pieces[i + 1]));
            }
        }
        if (keys.isEmpty()) {
            throw invalid("Unable to find any keys or delimiters.");
        }
        if (!names("*").equals(names("&"))) {
            throw invalid("Found invalid key/reference associations.");
        }
    }

    static Processor create(ProcessorOptions options) {
        var dissect =
                new DissectProcessor(options.text("pattern"), options.json().text("append_separator", ""));
        return options.reading(
                (document, value) -> dissect.fields(options.asString(value)).forEach(document::set));
    }

    private Map<String, String> fields(String text) {
        List<Capture> captures = cut(text);
        captures.sort(Comparator.comparingInt(capture -> capture.key().order()));
        var fields = new LinkedHashMap<String, String>();
        var referenced = new HashMap<String, String>();
        captures.stream()
                .filter(capture -> capture.key().modifier().equals("*"))
                .forEach(capture -> referenced.put(capture.key().name(), capture.value()));
        Set<String> appended = names("+");
        for (Capture capture : captures) {
            String name = capture.key().name();
            String modifier = capture.key().modifier();
            if (modifier.equals("&")) {
                fields.put(Objects.requireNonNull(referenced.get(name)), capture.value());
            } else if (!name.isEmpty() && (modifier.isEmpty() || modifier.equals("+"))) {
                fields.merge(
                        name,
                        capture.value(),
                        (old, next) -> appended.contains(name) ? old + appendSeparator + next : next);
            }
        }
        return fields;
    }

    private List<Capture> cut(String text) {
        if (text.length() <= lead.length() || !text.startsWith(lead)) {
            throw mismatch(text);
        }
        var captures = new ArrayList<Capture>();
        int at = lead.length();
        for (Key key : keys) {
            String delimiter = key.delimiter();
            int end = delimiter.isEmpty() ? text.length() : text.indexOf(delimiter, at);
            if (end < 0 || (delimiter.isEmpty() && captures.size() < keys.size() - 1)) {
                throw mismatch(text);
            }
            captures.add(new Capture(key, text.substring(at, end)));
            at = end + delimiter.length();
            while (key.padded() && !delimiter.isEmpty() && text.startsWith(delimiter, at)) {
                at += delimiter.length();
            }
        }
        return captures;
    }

    private Set<String> names(String modifier) {
        return keys.stream()
                .filter(key -> key.modifier().equals(modifier))
                .map(Key::name)
                .collect(Collectors.toSet());
    }

    private RequestException mismatch(String text) {
        return new RequestException(
                400, "find_match", "Unable to find match for dissect pattern: " + pattern + " against source: " + text);
    }

    private RequestException invalid(String problem) {
        return new RequestException(
                400, "pattern_parse", "Unable to parse pattern: " + pattern + " Reason: " + problem);
    }
}
