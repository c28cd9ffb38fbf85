package dev.logbridge.platform.ingest;

import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.Sequences;
import dev.logbridge.platform.write.FieldSink;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.platform.write.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** At start-up, makes searchable whatever was acknowledged after a table's checkpoint. Repeating it is harmless. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);
    private static final int PAGE = 5000;

    private final IngestContext context;
    private final Indexer.Recovery indexers;

    Recovery(IngestContext context, Indexer.Recovery indexers) {
        this.context = context;
        this.indexers = indexers;
    }

    void replay(LogTable table, TableWriter writer) {
        var tenants = new HashMap<Integer, Catalog.Tenant>();
        context.catalog()
                .tenantsOf(table)
                .forEach(tenant -> tenants.put(tenant.namespace().id(), tenant));
        long after = context.catalog().checkpoint(table);
        for (List<Entry> page; !(page = context.sources().readAfter(table, after, PAGE)).isEmpty(); ) {
            long partition = Sequences.partition(page.getFirst().sequence());
            List<Entry> entries = page.stream()
                    .takeWhile(entry -> Sequences.partition(entry.sequence()) == partition)
                    .toList();
            replay(table, writer, tenants, entries);
            after = entries.getLast().sequence();
            if (writer.flusher().waitingBytes() > Ingest.MAX_UNFLUSHED_BYTES / 2) {
                writer.flusher().flush();
            }
        }
        writer.flusher().flush();
    }

    private void replay(LogTable table, TableWriter writer, Map<Integer, Catalog.Tenant> tenants, List<Entry> entries) {
        Set<Long> searchable = searchable(
                table, entries.getFirst().sequence(), entries.getLast().sequence());
        var blocks = new HashMap<Catalog.Tenant, RowBlock>();
        var assignments = new ArrayList<Runnable>();
        var changes = new ArrayList<IdIndex.Change>();
        for (Entry entry : entries) {
            if (entry.namespace() == Receipt.NAMESPACE) {
                context.ledger().add(Receipt.of(entry));
            }
            Catalog.Tenant tenant = tenants.get(entry.namespace());
            if (tenant == null) {
                continue;
            }
            if (!entry.id().isEmpty()) {
                changes.add(IdIndex.Change.of(entry));
            }
            if (!entry.deleted() && !searchable.contains(entry.sequence())) {
                RowBlock block = blocks.computeIfAbsent(tenant, RowBlock::new);
                int row = block.add(entry.source(), (source, sink) -> index(tenant, entry, source, sink));
                assignments.add(() -> block.assign(row, entry));
            }
        }
        blocks.values().forEach(RowBlock::seal);
        assignments.forEach(Runnable::run);
        writer.recovered(entries.getLast().sequence(), List.copyOf(blocks.values()), changes);
    }

    /** An acknowledged log is kept, with the values read so far, even if its indexer now fails. */
    private void index(Catalog.Tenant tenant, Entry entry, Source source, FieldSink sink) {
        try {
            indexers.indexerFor(
                            tenant.namespace(),
                            entry.routing(),
                            context.catalog().metadata())
                    .index(source, sink);
        } catch (RuntimeException e) {
            LOG.warn(
                    "A recovered log of [{}] is only partly searchable: {}",
                    tenant.namespace().name(),
                    e.toString());
        }
    }

    private Set<Long> searchable(LogTable table, long first, long last) {
        Select select = SelectBuilder.from(table.rows())
                .select(Layout.SEQUENCE)
                .where(Fn.greaterOrEquals.of(Layout.SEQUENCE, Sql.of(first)))
                .where(Fn.lessOrEquals.of(Layout.SEQUENCE, Sql.of(last)))
                .build();
        return context.clickHouse().rows(select).stream()
                .map(row -> row.getFirst().asLong())
                .collect(Collectors.toSet());
    }
}
