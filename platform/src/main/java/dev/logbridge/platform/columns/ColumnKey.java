package dev.logbridge.platform.columns;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.query.Expression;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;

/** What a column holds. ClickHouse evaluates the expression, so the cache knows nothing of what it means. */
record ColumnKey(Expression values, Form form) {
    enum Form {
        /** Each log's whole list of values, as its number in a {@link Dictionary}. */
        CODES,
        /** At most one number a log. */
        NUMBERS,
        /** A text's {@link Wording}. */
        WORDING,
        /** As a wording, but with every token. */
        WHOLE_TEXT
    }

    static ColumnKey codes(Expression values) {
        return new ColumnKey(values, Form.CODES);
    }

    static ColumnKey numbers(Expression values) {
        return new ColumnKey(values, Form.NUMBERS);
    }

    static ColumnKey wording(String field) {
        return new ColumnKey(new Expression.StoredText(field), Form.WORDING);
    }

    static ColumnKey wholeText(String field) {
        return new ColumnKey(new Expression.StoredText(field), Form.WHOLE_TEXT);
    }

    String id(List<Namespace> namespaces) {
        return "cached-" + UUID.nameUUIDFromBytes((namespaces + " " + this).getBytes(StandardCharsets.UTF_8));
    }
}
