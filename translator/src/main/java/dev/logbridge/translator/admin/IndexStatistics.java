package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.NamespaceStats;
import dev.logbridge.platform.Platform;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.Index;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Counts and sizes of indices. Elasticsearch's other statistics describe Lucene, and are left out. */
public final class IndexStatistics {
    public static final List<String> METRICS = List.of("docs", "store");

    private static final NamespaceStats NOTHING = new NamespaceStats(0, 0);

    private final Map<Namespace, NamespaceStats> stats;
    private final List<Index> indices;

    public IndexStatistics(Platform platform, List<Index> indices) {
        this.indices = indices;
        stats = platform.stats(indices.stream().map(Index::namespace).toList());
    }

    public NamespaceStats of(Index index) {
        return stats.getOrDefault(index.namespace(), NOTHING);
    }

    public NamespaceStats total() {
        return new NamespaceStats(
                stats.values().stream().mapToLong(NamespaceStats::logs).sum(),
                stats.values().stream().mapToLong(NamespaceStats::bytes).sum());
    }

    /**
     * @param metrics empty for all
     * @param human also gives sizes with a unit
     */
    public Reply reply(List<String> metrics, String level, boolean human) {
        if (!List.of("cluster", "indices").contains(level)) {
            throw RequestException.unsupported("statistics at the [" + level + "] level");
        }
        List<String> wanted = metrics.isEmpty() || metrics.contains("_all") ? METRICS : metrics;
        if (Collections.disjoint(wanted, METRICS)) {
            throw RequestException.unsupported("the index statistics " + metrics);
        }
        ObjectNode json = Indices.shards(indices);
        writeCopies(json.putObject("_all"), total(), wanted, human);
        if (level.equals("indices")) {
            ObjectNode each = json.putObject("indices");
            indices.forEach(index ->
                    writeCopies(each.putObject(index.name()).put("uuid", index.uuid()), of(index), wanted, human));
        }
        return new TreeReply(json);
    }

    private static void writeCopies(ObjectNode json, NamespaceStats stats, List<String> metrics, boolean human) {
        write(json.putObject("primaries"), stats, metrics, human);
        write(json.putObject("total"), stats, metrics, human);
    }

    public static void write(ObjectNode section, NamespaceStats stats, List<String> metrics, boolean human) {
        if (metrics.contains("docs")) {
            section.putObject("docs").put("count", stats.logs()).put("deleted", 0);
        }
        if (metrics.contains("store")) {
            ObjectNode store = section.putObject("store");
            store.put("size_in_bytes", stats.bytes()).put("reserved_in_bytes", 0);
            if (human) {
                store.put("size", ByteSizes.readable(stats.bytes())).put("reserved", ByteSizes.readable(0));
            }
        }
    }
}
