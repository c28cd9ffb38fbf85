package dev.logbridge.platform.cluster;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Layout;
import java.util.List;

/** Gives a shard the first shard's table {@code retired}. It goes through the gateway, as shards do not know each other. */
final class RetiredCopy {
    private static final int PAGE = 200_000;

    private RetiredCopy() {}

    /** Rows that the shard has already are stored again, which is harmless. */
    static void copy(ClickHouse from, ClickHouse to) {
        Sql after = Sql.TRUE;
        while (true) {
            List<List<Value>> page = from.rows(SelectBuilder.from(Layout.RETIRED)
                    .allColumns()
                    .where(after)
                    .orderBy(Layout.NAMESPACE, false, false)
                    .orderBy(Layout.SEQUENCE, false, false)
                    .limit(PAGE)
                    .build());
            if (page.isEmpty()) {
                return;
            }
            var rows = new Bytes(page.size() * 20);
            for (List<Value> row : page) {
                rows.int32((int) row.get(0).asLong());
                rows.int64(row.get(1).asLong());
                rows.int64(row.get(2).asLong());
            }
            to.insertRows(Layout.RETIRED, rows);
            Sql namespace = Sql.of(page.getLast().get(0).asLong());
            Sql sequence = Sql.of(page.getLast().get(1).asLong());
            after = Sql.or(
                    Fn.greater.of(Layout.NAMESPACE, namespace),
                    Sql.and(Fn.equals.of(Layout.NAMESPACE, namespace), Fn.greater.of(Layout.SEQUENCE, sequence)));
        }
    }
}
