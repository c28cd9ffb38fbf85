package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.Json;
import io.krakens.grok.api.Grok;
import io.krakens.grok.api.GrokCompiler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Expands grok patterns to one regular expression. The library does the expanding, but Java's group names cannot spell
 * field names, so each capture is first given a number.
 */
final class GrokPatterns {
    /** @param group the name of the group in the expression */
    record Capture(String group, String field, String type) {}

    record Compiled(Pattern expression, List<Capture> captures) {}

    private static final Pattern REFERENCE = Pattern.compile("%\\{(\\w+)(?::([^:{}]+)(?::(\\w+))?)?}");
    private static final Pattern NAMED_GROUP = Pattern.compile("\\(\\?<([^=!>][^>]*)>");
    private static final Pattern RUBY_SYNTAX = Pattern.compile("\\\\.|\\(\\?m[):]|\\[:([a-z]+):]");
    private static final String LIBRARY_UNNAMED = "UNWANTED";
    private static final int MAX_EXPANDED_LENGTH = 1_000_000;
    private static final int FLAGS = Pattern.MULTILINE | Pattern.UNIX_LINES;
    private static final Map<String, String> BUILT_IN = builtIn();

    private final Map<String, String> definitions = new HashMap<>(BUILT_IN);
    private final GrokCompiler compiler = GrokCompiler.newInstance();
    private final Map<String, Long> expandedLengths = new HashMap<>();
    private final Set<String> open = new HashSet<>();
    private final List<Capture> numbered = new ArrayList<>();

    private GrokPatterns(Map<String, String> custom) {
        definitions.putAll(custom);
    }

    /** @throws IllegalArgumentException if the pattern is not valid */
    static Compiled compile(String pattern, Map<String, String> custom) {
        var patterns = new GrokPatterns(custom);
        patterns.register("LOGBRIDGE", pattern);
        Grok grok = patterns.compiler.compile("%{LOGBRIDGE}", true);
        var captures = new ArrayList<Capture>();
        String expression = NAMED_GROUP.matcher(grok.getNamedRegex()).replaceAll(group -> {
            String label = grok.getNamedRegexCollection().getOrDefault(group.group(1), group.group(1));
            Capture capture = patterns.numbered.get(Integer.parseInt(label.substring(1)));
            captures.add(new Capture("g" + captures.size(), capture.field(), capture.type()));
            return "(?<" + captures.getLast().group() + ">";
        });
        return new Compiled(Pattern.compile(expression, FLAGS), captures);
    }

    /** Registers a definition and those that it uses, and returns its expanded length. */
    private long register(String name, String definition) {
        if (!open.add(name) || open.size() > Json.MAX_DEPTH) {
            throw new IllegalArgumentException("circular reference in pattern [" + name + "]");
        }
        long length = definition.length();
        for (MatchResult reference : REFERENCE.matcher(definition).results().toList()) {
            length += lengthOf(reference.group(1));
        }
        if (length > MAX_EXPANDED_LENGTH) {
            throw new IllegalArgumentException("pattern [" + name + "] expands to over " + MAX_EXPANDED_LENGTH + " characters");
        }
        compiler.register(name, "(?:" + withNumberedCaptures(definition) + ")");
        open.remove(name);
        expandedLengths.put(name, length);
        return length;
    }

    private long lengthOf(String name) {
        String definition = definitions.get(name);
        if (definition == null) {
            throw new IllegalArgumentException("Unable to find pattern [" + name + "] in Grok's pattern dictionary");
        }
        Long known = expandedLengths.get(name);
        return known != null ? known : register(name, definition);
    }

    private String withNumberedCaptures(String definition) {
        String groups = NAMED_GROUP.matcher(inJavaDialect(definition)).replaceAll(group -> {
            String[] parts = group.group(1).split(":", 2);
            return "(?<" + number(parts[0], parts.length > 1 ? parts[1] : null) + ">";
        });
        return REFERENCE.matcher(groups).replaceAll(reference -> {
            String field = reference.group(2);
            boolean captured = field != null && !field.equals(LIBRARY_UNNAMED);
            return "%{" + reference.group(1) + (captured ? ":" + number(field, reference.group(3)) : "") + "}";
        });
    }

    /** Grok patterns are written in Ruby's dialect, in which these few things mean something else. */
    private static String inJavaDialect(String definition) {
        return RUBY_SYNTAX.matcher(definition).replaceAll(found -> Matcher.quoteReplacement(switch (found.group()) {
            case "\\b" -> "(?U:\\b)";
            case "\\h", "[:xdigit:]" -> "\\p{XDigit}";
            case "(?m)" -> "(?s)";
            case "(?m:" -> "(?s:";
            default -> found.group(1) == null ? found.group() : "\\p{Is" + found.group(1) + "}";
        }));
    }

    private String number(String field, @Nullable String type) {
        numbered.add(new Capture("", field, Objects.requireNonNullElse(type, "string")));
        return "c" + (numbered.size() - 1);
    }

    private static Map<String, String> builtIn() {
        GrokCompiler library = GrokCompiler.newInstance();
        for (String file : List.of("java", "linux-syslog", "ruby", "haproxy", "firewalls", "nagios", "patterns")) {
            library.registerPatternFromClasspath("/patterns/" + file);
        }
        var patterns = new HashMap<>(library.getPatternDefinitions());
        // Where Elasticsearch's dictionary has more than the library's, or captures something else.
        patterns.put("EMAILLOCALPART", "[a-zA-Z][\\w.+\\-/=:,;<]+");
        patterns.put("EMAILADDRESS", "%{EMAILLOCALPART}@%{HOSTNAME}");
        patterns.put("HTTPDUSER", "%{EMAILADDRESS}|%{USER}");
        patterns.put("IPORHOST", "%{IP}|%{HOSTNAME}");
        patterns.put("HOSTPORT", "%{IPORHOST}:%{POSINT}");
        patterns.put("HTTPDERROR_DATE", "%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{YEAR}");
        patterns.computeIfPresent("COMMONAPACHELOG", (_, log) -> log.replace("%{USER:ident}", "%{HTTPDUSER:ident}"));
        return Map.copyOf(patterns);
    }
}
