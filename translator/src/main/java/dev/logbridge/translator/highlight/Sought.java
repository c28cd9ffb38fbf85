package dev.logbridge.translator.highlight;

import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.query.QueryTranslator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The terms, patterns and phrases that a query looks for, by field. Compound queries are walked here, because their
 * filter leaves out optional clauses, which are highlighted too.
 */
final class Sought {
    private final FieldScope scope;
    private final Map<String, Needles> byField = new HashMap<>();
    private final Needles anywhere = new Needles();

    private Sought(FieldScope scope) {
        this.scope = scope;
    }

    static Sought of(Query query, FieldScope scope) {
        var sought = new Sought(scope);
        sought.collect(query, null);
        return sought;
    }

    Needles in(String storedName) {
        return byField.getOrDefault(storedName, new Needles());
    }

    Needles anywhere() {
        return anywhere;
    }

    private void collect(Query query, @Nullable String nestedPath) {
        switch (query) {
            case Query.Bool bool ->
                Stream.concat(bool.must().stream(), bool.should().stream())
                        .forEach(clause -> collect(clause, nestedPath));
            case Query.Named named -> collect(named.query(), nestedPath);
            case Query.Scored scored -> collect(scored.query(), nestedPath);
            case Query.Nested nested -> collect(nested.query(), nested.path());
            case Query.MatchAll _, Query.Exists _, Query.Geo _, Query.Scripted _, Query.Ids _ -> {}
            default ->
                collect(
                        nestedPath == null
                                ? QueryTranslator.translate(query, scope.targets())
                                : QueryTranslator.translateNested(query, scope.targets(), nestedPath));
        }
    }

    private void collect(Filter filter) {
        switch (filter) {
            case Filter.AllOf all -> all.filters().forEach(this::collect);
            case Filter.AnyOf any -> any.filters().forEach(this::collect);
            case Filter.AtLeast some -> some.filters().forEach(this::collect);
            case Filter.Nested nested -> collect(nested.filter());
            case Filter.Phrase phrase -> add(phrase.field(), needles -> needles.add(phrase));
            case Filter.Matches(Expression.Field(String field, FieldType type), Test test)
            when type.valueType() == ValueType.STRING -> add(field, needles -> needles.add(test));
            case Filter.Matches _, Filter.Not _, Filter.Has _, Filter.InNamespaces _, Filter.Among _ -> {}
        }
    }

    private void add(String field, Consumer<Needles> addition) {
        addition.accept(byField.computeIfAbsent(field, _ -> new Needles()));
        addition.accept(anywhere);
    }
}
