package dev.logbridge.platform.plan;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.plan.FieldResolver.Access;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.SkipIndex;
import dev.logbridge.platform.store.TokenFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes a query's own filter so that indexes of words answer it. ClickHouse's token functions take the index's
 * tokenizer only directly under the ANDs and ORs of a WHERE clause. Anywhere else they split text in another way and
 * give wrong answers, so nothing else may use them.
 */
record WordIndexSql(RowContext row) {
    private static final int MAX_WORDS = 256;

    Sql where(Filter filter) {
        return switch (filter) {
            case Filter.AllOf(List<Filter> parts) ->
                Sql.and(parts.stream().map(this::where).toList());
            case Filter.AnyOf(List<Filter> parts) -> anyOf(parts);
            case Filter.Matches(Expression.Field(String field, FieldType type), Test test)
            when type == FieldType.TOKENS ->
                indexed(field).flatMap(column -> anyOf(column, test)).orElseGet(() -> row.condition(filter));
            case Filter.Phrase phrase ->
                Sql.and(
                        indexed(phrase.field())
                                .flatMap(column -> holds(Fn.hasAllTokens, column, requiredWords(phrase)))
                                .orElse(Sql.TRUE),
                        row.condition(filter));
            default -> row.condition(filter);
        };
    }

    /** Many conditions are written together, so that those on the overflow can share a pass over it. */
    private Sql anyOf(List<Filter> parts) {
        Map<Boolean, List<Filter>> alone = parts.stream()
                .collect(Collectors.partitioningBy(
                        part -> parts.size() < OverflowScan.WORTHWHILE_FIELDS || isIndexed(part)));
        return Sql.or(
                Sql.or(alone.getOrDefault(true, List.of()).stream()
                        .map(this::where)
                        .toList()),
                row.condition(Filter.anyOf(alone.getOrDefault(false, List.of()))));
    }

    private boolean isIndexed(Filter part) {
        return switch (part) {
            case Filter.Matches(Expression.Field(String field, FieldType type), Test.OneOf _) ->
                type == FieldType.TOKENS && indexed(field).isPresent();
            case Filter.Phrase phrase -> indexed(phrase.field()).isPresent();
            default -> false;
        };
    }

    /** The field's column, if that has an index of words. */
    private Optional<Access.Column> indexed(String field) {
        List<Access> accesses = row.fields().accesses(new Expression.Field(field, FieldType.TOKENS));
        LogTable table = row.scope().table();
        // A coded column is searched through its few distinct values, which is as quick.
        if (accesses.isEmpty()
                || !(accesses.getFirst() instanceof Access.Column column)
                || table.isDictionary(column.slot())) {
            return Optional.empty();
        }
        row.scope().uses().accept(new FieldUse(column.slot(), FieldUse.Kind.WORDS));
        return Optional.of(column).filter(_ -> table.hasIndex(column.slot(), SkipIndex.WORDS));
    }

    /** A pattern is tried on each distinct token once, in the index, and not on every token of every log. */
    private Optional<Sql> anyOf(Access.Column column, Test test) {
        if (test instanceof Test.OneOf(List<Value> words)) {
            return holds(Fn.hasAnyTokens, column, words);
        }
        if (row.fields().resolver().hasIrregularTokens(column.slot())) {
            return Optional.empty();
        }
        List<Value> words =
                row.scope().table().vocabulary(column.slot(), token -> TestSql.apply(test, token), MAX_WORDS + 1);
        return words.isEmpty() ? Optional.of(Sql.FALSE) : holds(Fn.hasAnyTokens, column, words);
    }

    private static Optional<Sql> holds(Fn function, Access.Column column, List<Value> words) {
        List<Sql> stored = words.stream()
                .map(word -> Sql.of(TokenFormat.escape(word.asText())))
                .toList();
        return words.isEmpty() || words.size() > MAX_WORDS
                ? Optional.empty()
                : Optional.of(function.of(column.name(), Fn.array.of(stored)));
    }

    private static List<Value> requiredWords(Filter.Phrase phrase) {
        return phrase.words().stream()
                .flatMap(word -> word.token() instanceof Test.OneOf(List<Value> one) && one.size() == 1
                        ? one.stream()
                        : Stream.empty())
                .toList();
    }
}
