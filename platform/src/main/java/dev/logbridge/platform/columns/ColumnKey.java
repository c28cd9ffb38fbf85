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
        /** Codes of a text's {@link Wording}. */
        WORDING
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

    String id(List<Namespace> namespaces) {
        return "cached-" + UUID.nameUUIDFromBytes((namespaces + " " + this).getBytes(StandardCharsets.UTF_8));
    }
}
