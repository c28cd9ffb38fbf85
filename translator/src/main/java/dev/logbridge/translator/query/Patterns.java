package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Test;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.RegExp;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;
import org.jspecify.annotations.Nullable;

/** Rewrites Lucene's regular expressions and wildcards in the syntax that RE2 and Java share. */
public final class Patterns {
    /** In characters, once repetitions are written out. */
    static final int MAX_SIZE = 100_000;

    static final String NO_TEXT = "[^\\x{0}-\\x{10ffff}]";

    /** RE2's limit on a repetition count, multiplied through nested repetitions. */
    private static final int MAX_REPEATS = 1000;

    private final boolean ignoreCase;
    private final int maxStates;

    private Patterns(boolean ignoreCase, int maxStates) {
        this.ignoreCase = ignoreCase;
        this.maxStates = maxStates;
    }

    public static Test.Pattern regexp(String pattern) {
        return regexp(pattern, RegExp.ALL, false, Operations.DEFAULT_DETERMINIZE_WORK_LIMIT);
    }

    static Test.Pattern regexp(String pattern, int flags, boolean ignoreCase, int maxStates) {
        try {
            var parsed =
                    new RegExp(withoutNeedlessEscapes(pattern), flags, ignoreCase ? RegExp.ASCII_CASE_INSENSITIVE : 0);
            checkSize(expandedSize(parsed));
            // Lucene's automaton decides what is too complex, although RE2 could run some of those.
            Operations.determinize(parsed.toAutomaton(maxStates), maxStates);
            return new Test.Pattern(new Patterns(ignoreCase, maxStates).write(parsed, MAX_REPEATS));
        } catch (IllegalArgumentException | TooComplexToDeterminizeException e) {
            throw RequestException.illegalArgument(String.valueOf(e.getMessage()));
        } catch (StackOverflowError _) {
            // Lucene's parser recurses without a limit of its own, and an index may allow long patterns.
            throw RequestException.unsupported("a regular expression that is nested this deeply");
        }
    }

    /** To Elasticsearch 7.10, an escaped letter is that letter. Later Lucene reads a class, such as {@code \d}. */
    private static String withoutNeedlessEscapes(String pattern) {
        var kept = new StringBuilder();
        boolean quoted = false;
        boolean inClass = false;
        int at = 0;
        while (at < pattern.length()) {
            char c = pattern.charAt(at++);
            if (c == '\\' && !quoted && at < pattern.length()) {
                char escaped = pattern.charAt(at++);
                kept.append(Character.isLetter(escaped) ? "" : "\\").append(escaped);
            } else {
                quoted ^= c == '"' && !inClass;
                inClass = !quoted && (c == '[' || (inClass && c != ']'));
                kept.append(c);
            }
        }
        return kept.toString();
    }

    public static Test.Pattern wildcard(String pattern) {
        return wildcard(pattern, false);
    }

    /** The cheapest test that means the same as the wildcard. */
    static Test wildcardTest(String pattern, boolean ignoreCase) {
        if (pattern.isEmpty()) {
            // In Lucene, not even the empty string matches.
            return new Test.Pattern(NO_TEXT);
        }
        String stem = pattern.endsWith("*") ? pattern.substring(0, pattern.length() - 1) : pattern;
        if (stem.chars().anyMatch(c -> c == '*' || c == '?' || c == '\\')) {
            return wildcard(pattern, ignoreCase);
        }
        return stem.length() < pattern.length() ? prefix(stem, ignoreCase) : exact(stem, ignoreCase);
    }

    static Test prefix(String prefix, boolean ignoreCase) {
        return ignoreCase ? new Test.Pattern(literal(prefix, true) + ".*") : new Test.Prefix(prefix);
    }

    static Test exact(String text, boolean ignoreCase) {
        return ignoreCase ? new Test.Pattern(whole(text, true)) : Test.is(new Value.Text(text));
    }

    private static Test.Pattern wildcard(String pattern, boolean ignoreCase) {
        checkSize(pattern.length());
        var written = new StringBuilder();
        int[] points = pattern.codePoints().toArray();
        int at = 0;
        while (at < points.length) {
            int point = points[at++];
            if (point == '*') {
                written.append(".*");
            } else if (point == '?') {
                written.append('.');
            } else if (point == '\\' && at < points.length) {
                written.append(escape(points[at++]));
            } else {
                written.append(literal(Character.toString(point), ignoreCase));
            }
        }
        return new Test.Pattern(written.toString());
    }

    /** In Lucene, the empty string matches nothing once case is ignored. */
    private static String whole(String text, boolean ignoreCase) {
        return ignoreCase && text.isEmpty() ? NO_TEXT : literal(text, ignoreCase);
    }

    /** Elasticsearch ignores the case of ASCII letters only. */
    static String literal(String text, boolean ignoreCase) {
        var written = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (ignoreCase && point < 128 && Character.isLetter(point)) {
                written.append('[')
                        .append((char) (point | 32))
                        .append((char) (point & ~32))
                        .append(']');
            } else {
                written.append(escape(point));
            }
        });
        return written.toString();
    }

    static String escape(int point) {
        return point < 128 && Character.isLetterOrDigit(point)
                ? Character.toString(point)
                : "\\x{" + Integer.toHexString(point) + "}";
    }

    static void checkSize(long size) {
        if (size > MAX_SIZE) {
            throw RequestException.unsupported("a pattern that expands to more than " + MAX_SIZE + " characters");
        }
    }

    private static long expandedSize(@Nullable RegExp node) {
        if (node == null) {
            return 0;
        }
        long copies = switch (node.kind) {
            case REGEXP_REPEAT_MIN, REGEXP_REPEAT_MINMAX -> Math.max(1, Math.max(node.min, node.max));
            default -> 1;
        };
        long own = node.s == null ? 1 : node.s.length();
        long size = node.exp1 == null ? own : copies * (expandedSize(node.exp1) + expandedSize(node.exp2));
        return Math.min(size, MAX_SIZE + 1);
    }

    private String write(RegExp node, int repeatsLeft) {
        return switch (node.kind) {
            case REGEXP_UNION -> "(?:" + write(node.exp1, repeatsLeft) + "|" + write(node.exp2, repeatsLeft) + ")";
            case REGEXP_CONCATENATION -> write(node.exp1, repeatsLeft) + write(node.exp2, repeatsLeft);
            case REGEXP_OPTIONAL -> group(node.exp1, repeatsLeft) + "?";
            // Lucene cannot repeat what matches nothing, not even zero times.
            case REGEXP_REPEAT ->
                Operations.isEmpty(node.exp1.toAutomaton(maxStates)) ? NO_TEXT : group(node.exp1, repeatsLeft) + "*";
            case REGEXP_REPEAT_MIN ->
                node.min == 1
                        ? group(node.exp1, repeatsLeft) + "+"
                        : repeat(node.exp1, node.min, node.min, repeatsLeft) + group(node.exp1, repeatsLeft) + "*";
            case REGEXP_REPEAT_MINMAX -> repeat(node.exp1, node.min, node.max, repeatsLeft);
            case REGEXP_CHAR -> literal(Character.toString(node.c), ignoreCase);
            case REGEXP_STRING -> whole(node.s, ignoreCase);
            case REGEXP_ANYCHAR -> ".";
            case REGEXP_ANYSTRING -> ".*";
            default -> AutomatonPattern.of(node.toAutomaton(maxStates));
        };
    }

    private String repeat(RegExp node, int min, int max, int repeatsLeft) {
        if (min > max) {
            return NO_TEXT;
        }
        if (max <= repeatsLeft) {
            return group(node, repeatsLeft / Math.max(max, 1)) + "{" + min + "," + max + "}";
        }
        String once = group(node, repeatsLeft);
        checkSize((long) once.length() * max);
        return once.repeat(min) + (once + "?").repeat(max - min);
    }

    private String group(RegExp node, int repeatsLeft) {
        return "(?:" + write(node, repeatsLeft) + ")";
    }
}
