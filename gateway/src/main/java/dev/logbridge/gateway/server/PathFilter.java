package dev.logbridge.gateway.server;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.filter.FilteringGeneratorDelegate;
import com.fasterxml.jackson.core.filter.TokenFilter;
import dev.logbridge.dsl.RequestException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.WildcardQuery;
import org.apache.lucene.util.automaton.CharacterRunAutomaton;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.TooComplexToDeterminizeException;
import org.jspecify.annotations.Nullable;

/** The {@code filter_path} parameter: dotted paths with {@code *} and {@code **}, excluded by a leading minus. */
record PathFilter(Set<Segment> includes, Set<Segment> excludes) {
    static final PathFilter NONE = new PathFilter(Set.of(), Set.of());

    static PathFilter parse(String parameter) {
        var includes = new HashSet<Segment>();
        var excludes = new HashSet<Segment>();
        for (String part : parameter.split(",")) {
            String path = part.strip();
            boolean excluded = path.startsWith("-");
            Segment first = null;
            for (String name : List.of(path.substring(excluded ? 1 : 0).split("(?<!\\\\)\\."))
                    .reversed()) {
                if (!name.isEmpty()) {
                    first = new Segment(name.replace("\\.", "."), first);
                }
            }
            if (first != null) {
                (excluded ? excludes : includes).add(first);
            }
        }
        return new PathFilter(includes, excludes);
    }

    boolean keepsEverything() {
        return includes.isEmpty() && excludes.isEmpty();
    }

    /** Exclusions come first, so that an object which they empty is not left behind. */
    JsonGenerator around(JsonGenerator json) {
        return filtered(filtered(json, includes, true), excludes, false);
    }

    private static JsonGenerator filtered(JsonGenerator json, Set<Segment> paths, boolean including) {
        return paths.isEmpty()
                ? json
                : new FilteringGeneratorDelegate(
                        json, new Level(paths, including), TokenFilter.Inclusion.INCLUDE_ALL_AND_PATH, true);
    }

    /** One name of a path, linked to the rest. */
    static final class Segment {
        private final boolean anyDepth;
        private final Predicate<String> matcher;
        private final @Nullable Segment rest;

        Segment(String pattern, @Nullable Segment rest) {
            this.anyDepth = pattern.equals("**");
            this.matcher = pattern.contains("*") ? wildcard(pattern) : pattern::equals;
            this.rest = rest;
        }

        private static Predicate<String> wildcard(String pattern) {
            if (pattern.chars().allMatch(c -> c == '*')) {
                return _ -> true;
            }
            var term = new Term("", pattern.replace("\\", "\\\\").replace("?", "\\?"));
            try {
                return new CharacterRunAutomaton(
                        WildcardQuery.toAutomaton(term), Operations.DEFAULT_DETERMINIZE_WORK_LIMIT)::run;
            } catch (TooComplexToDeterminizeException _) {
                throw RequestException.illegalArgument("[filter_path] is too complex at [" + pattern + "]");
            }
        }

        /** Collects what may match below this name, and tells whether the whole path has matched. */
        boolean step(String name, Set<Segment> below) {
            if (!matcher.test(name)) {
                return false;
            }
            if (rest == null) {
                return true;
            }
            below.add(anyDepth ? this : rest);
            return anyDepth && rest.step(name, below);
        }
    }

    /** What is kept at one depth. It remembers its answers, since the items of a bulk reply repeat a few names. */
    private static final class Level extends TokenFilter {
        private final Set<Segment> paths;
        private final boolean including;
        private final Map<String, Optional<TokenFilter>> children = new HashMap<>();

        Level(Set<Segment> paths, boolean including) {
            this.paths = paths;
            this.including = including;
        }

        @Override
        public @Nullable TokenFilter includeProperty(String name) {
            return children.computeIfAbsent(name, this::child).orElse(null);
        }

        private Optional<TokenFilter> child(String name) {
            var below = new HashSet<Segment>();
            boolean matched = paths.stream().anyMatch(path -> path.step(name, below));
            if (matched || below.isEmpty()) {
                return matched == including ? Optional.of(INCLUDE_ALL) : Optional.empty();
            }
            return Optional.of(new Level(below, including));
        }

        @Override
        protected boolean _includeScalar() {
            return !including;
        }
    }
}
