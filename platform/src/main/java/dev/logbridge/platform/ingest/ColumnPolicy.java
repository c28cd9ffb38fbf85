package dev.logbridge.platform.ingest;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.store.Coding;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.Slot;
import dev.logbridge.platform.store.Storage;
import dev.logbridge.platform.store.StringPool;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides, from the rows about to be written, which slots get columns. */
final class ColumnPolicy {
    /** A field in fewer of the logs than this is cheaper in the overflow, until people query it. */
    private static final double COMMON_SHARE = 0.05;
    /** Fewer values than this say nothing about how often they repeat. */
    private static final int TELLING_COUNT = 1000;
    /** A share of the budget is left for fields that queries ask for. */
    private static final double INGEST_SHARE = 0.8;

    /** ClickHouse starts a new dictionary past this size, and coded columns then become slower than plain ones. */
    private static final int DICTIONARY_SIZE = 8192;

    private static final int BRIEF_BYTES = 32;

    private static final Logger LOG = LoggerFactory.getLogger(ColumnPolicy.class);

    private final int budget;

    private static final class Usage {
        long values;
        long tellingValues;
        long tellingDistinct;

        final List<StringPool> pools = new ArrayList<>();

        boolean isMostlyDistinct() {
            return tellingDistinct * 2 > tellingValues || overflowsDictionary();
        }

        Coding plainCoding() {
            long strings = pools.stream().mapToLong(StringPool::size).sum();
            long bytes = pools.stream().mapToLong(pool -> pool.tail().size()).sum();
            return bytes < BRIEF_BYTES * strings ? Coding.BRIEF : Coding.PLAIN;
        }

        private boolean overflowsDictionary() {
            if (pools.stream().mapToLong(StringPool::size).sum() <= DICTIONARY_SIZE) {
                return false;
            }
            var all = new StringPool();
            for (int i = 0; i < pools.size() && all.size() <= DICTIONARY_SIZE; i++) {
                all.internAll(pools.get(i));
            }
            return all.size() > DICTIONARY_SIZE;
        }
    }

    ColumnPolicy(int budget) {
        this.budget = budget;
    }

    /** Alters the table as need be, and returns every slot that the blocks fill. */
    Set<Slot> prepare(LogTable table, List<PlacedBlock> blocks) {
        var usages = new HashMap<Slot, Usage>();
        long rows = 0;
        for (PlacedBlock placed : blocks) {
            rows += placed.block().rowCount();
            placed.buffers().forEach((slot, buffer) -> {
                Usage usage = usages.computeIfAbsent(slot, _ -> new Usage());
                usage.values += buffer.count;
                usage.pools.add(buffer.strings);
                if (buffer.count >= TELLING_COUNT) {
                    usage.tellingValues += buffer.count;
                    usage.tellingDistinct += buffer.strings.size();
                }
            });
        }
        double common = rows * COMMON_SHARE;
        var added = new LinkedHashMap<Slot, Coding>();
        // A handful of logs says little about what is common, so only a new table takes its columns from one.
        boolean telling = rows >= TELLING_COUNT || table.columnCount() == 0;
        usages.entrySet().stream()
                .filter(entry -> telling
                        && entry.getValue().values >= common
                        && table.column(entry.getKey()).isEmpty())
                .sorted(Comparator.comparingLong(entry -> -entry.getValue().values))
                .limit(Math.max(0, (long) (budget * INGEST_SHARE) - table.columnCount()))
                .forEach(entry -> added.put(
                        entry.getKey(),
                        entry.getKey().storage() == Storage.STRING
                                        && !entry.getValue().isMostlyDistinct()
                                ? Coding.DICTIONARY
                                : entry.getValue().plainCoding()));
        table.addColumns(added);
        usages.forEach((slot, usage) -> {
            if (table.isDictionary(slot) && usage.isMostlyDistinct()) {
                try {
                    table.dropDictionary(slot, usage.plainCoding());
                } catch (PlatformException e) {
                    // Only speed is at stake, so it must not hold up the rows.
                    LOG.debug("A column keeps its dictionary for now", e);
                }
            }
        });
        return usages.keySet();
    }
}
