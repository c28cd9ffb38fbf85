package dev.logbridge.translator.highlight;

import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.highlight.Highlight;
import dev.logbridge.dsl.highlight.HighlightOptions;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Highlights the hits of one request. All set-up is done once, and any number of threads may then share it. */
public final class Highlighter {
    private record Plan(SourceTexts texts, Map<String, FieldHighlighter> fields) {}

    private final Map<String, Plan> plansByIndex = new HashMap<>();

    private Highlighter() {}

    public static Highlighter create(Highlight request, @Nullable Query query, Targets targets) {
        var highlighter = new Highlighter();
        for (FieldScope scope : targets.scopes()) {
            Plan plan = plan(request, query == null ? Query.MATCH_ALL : query, scope);
            scope.indices().forEach(index -> highlighter.plansByIndex.put(index.name(), plan));
        }
        return highlighter;
    }

    /** The fragments of each field that has any. */
    public Map<String, List<String>> highlight(Index index, byte[] source) {
        Plan plan = plansByIndex.get(index.name());
        if (plan == null || plan.fields().isEmpty()) {
            return Map.of();
        }
        Map<String, List<String>> texts = plan.texts().read(source);
        var highlights = new LinkedHashMap<String, List<String>>();
        plan.fields().forEach((name, field) -> {
            List<String> values = texts.get(field.sourcePath());
            List<String> fragments = values == null ? List.of() : field.highlight(values);
            if (!fragments.isEmpty()) {
                highlights.put(name, fragments);
            }
        });
        return highlights;
    }

    private static Plan plan(Highlight request, Query query, FieldScope scope) {
        var soughtByQuery = new HashMap<Optional<JsonValue>, Sought>();
        var fields = new LinkedHashMap<String, FieldHighlighter>();
        for (Highlight.Field wanted : request.fields()) {
            HighlightOptions options = wanted.options();
            Sought sought = soughtByQuery.computeIfAbsent(
                    Optional.ofNullable(options.query()),
                    own -> Sought.of(own.map(QueryParser::parse).orElse(query), scope));
            boolean isPattern = Wildcards.isPattern(wanted.pattern());
            for (String name : isPattern ? scope.mapping().matching(wanted.pattern()) : List.of(wanted.pattern())) {
                FieldMapping field = scope.mapping().field(name).orElse(null);
                if (field == null || field.kind().isMeta() || (isPattern && !holdsText(field))) {
                    continue;
                }
                Needles needles = options.requireFieldMatch() ? sought.in(field.storedName()) : sought.anywhere();
                if (needles.isEmpty() && options.noMatchSize() == 0) {
                    fields.remove(name);
                } else {
                    fields.put(name, new FieldHighlighter(field, needles, options));
                }
            }
        }
        return new Plan(
                new SourceTexts(fields.values().stream()
                        .map(FieldHighlighter::sourcePath)
                        .toList()),
                fields);
    }

    private static boolean holdsText(FieldMapping field) {
        return field.kind() == FieldKind.KEYWORD || field.kind().family() == FieldKind.Family.TEXT;
    }
}
