package dev.logbridge.translator.query;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.FieldPattern;
import dev.logbridge.dsl.query.ShardFailure;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.analysis.Analyzer;
import org.jspecify.annotations.Nullable;

/** Finds the fields that a query names, directly or by pattern. */
final class Fields {
    private static final int DEFAULT_MAX_REGEXP_LENGTH = 1000;

    /** @param boosted see {@link FieldPattern#boosted} */
    record Chosen(SearchField field, boolean boosted) {}

    private record Request(
            List<FieldPattern> patterns, @Nullable String suffix) {}

    private final FieldScope scope;
    private final Map<Request, List<Chosen>> chosen = new HashMap<>();

    Fields(FieldScope scope) {
        this.scope = scope;
    }

    Optional<SearchField> find(String name) {
        return scope.field(name).map(mapping -> new SearchField(scope, mapping));
    }

    /** The patterns, or the index's default fields if there are none. */
    List<FieldPattern> orDefaults(List<FieldPattern> patterns) {
        return patterns.isEmpty()
                ? scope.defaultFields().stream().map(FieldPattern::parse).toList()
                : patterns;
    }

    /** @param suffix picks the sub-field with this suffix, where there is one */
    List<Chosen> choose(List<FieldPattern> patterns, @Nullable String suffix) {
        return chosen.computeIfAbsent(new Request(patterns, suffix), this::choose);
    }

    private List<Chosen> choose(Request request) {
        // Hash order is Elasticsearch's too, and decides which field's error is reported when several fail.
        var byName = new HashMap<String, Chosen>();
        for (FieldPattern pattern : request.patterns()) {
            boolean wild = Wildcards.isPattern(pattern.pattern());
            for (String name : wild ? scope.matching(pattern.pattern()) : List.of(pattern.pattern())) {
                Optional.ofNullable(request.suffix())
                        .flatMap(suffix -> find(name + suffix))
                        .or(() -> find(name))
                        .filter(field -> !wild || field.takesText())
                        .filter(field ->
                                !pattern.isEverything() || !field.name().startsWith("_"))
                        .ifPresent(field -> byName.merge(
                                field.name(),
                                new Chosen(field, pattern.boosted()),
                                (one, other) -> one.boosted() ? one : other));
            }
        }
        return List.copyOf(byName.values());
    }

    /** Whether a field, any field under an object, or any field that matches a pattern holds something. */
    Filter exists(String name) {
        var found = new ArrayList<FieldMapping>();
        if (Wildcards.isPattern(name)) {
            scope.matching(name).forEach(match -> scope.field(match).ifPresent(found::add));
        } else {
            scope.field(name).ifPresent(found::add);
            if (scope.mapping().object(name).isPresent()) {
                found.addAll(scope.mapping().fieldsUnder(name));
            }
        }
        return Filter.anyOf(found.stream()
                .map(field -> new SearchField(scope, field).exists())
                .toList());
    }

    Analyzer analyzer(String name) {
        return scope.mapping()
                .analyzers()
                .named(name)
                .orElseThrow(() -> ShardFailure.of("analyzer [" + name + "] not found"));
    }

    boolean isLenientByDefault() {
        return scope.settings().bool("index.query_string.lenient", false);
    }

    void checkRegexpLength(String pattern) {
        int limit = scope.settings().intValue("index.max_regex_length", DEFAULT_MAX_REGEXP_LENGTH);
        if (pattern.length() > limit) {
            throw RequestException.illegalArgument("The length of regex [" + pattern.length()
                    + "] used in the Regexp Query request has exceeded the allowed maximum of [" + limit
                    + "]. This maximum can be set by changing the [index.max_regex_length] index level setting.");
        }
    }
}
