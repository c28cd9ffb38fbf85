package dev.logbridge.translator.sql;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import java.util.List;

/** The rows of a planned statement, in order. Not thread-safe. */
interface Rows {
    List<SqlPage.Column> columns();

    /** The next rows: at least {@code wanted}, unless there are no more. */
    List<List<Value>> read(View view, int wanted);

    /** Rows that are all known. */
    static Rows of(List<SqlPage.Column> columns, List<List<Value>> rows) {
        return new Rows() {
            private List<List<Value>> unread = rows;

            @Override
            public List<SqlPage.Column> columns() {
                return columns;
            }

            @Override
            public List<List<Value>> read(View view, int wanted) {
                List<List<Value>> all = unread;
                unread = List.of();
                return all;
            }
        };
    }
}
