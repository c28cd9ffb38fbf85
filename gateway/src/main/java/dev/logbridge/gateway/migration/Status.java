package dev.logbridge.gateway.migration;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.migration.copy.Progress;
import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.gateway.migration.flags.Flags;
import dev.logbridge.gateway.migration.sync.Ledger;
import dev.logbridge.gateway.migration.sync.Readiness;
import dev.logbridge.gateway.migration.sync.Repairs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Describes each pattern: its flags, its stage, its backfill, and what keeps it from being ready. */
record Status(FlagStore store, Readiness readiness, Repairs repairs) {
    ObjectNode of(Flag flag) {
        Flags flags = store.current();
        List<Topology.Remote> indices = readiness.follower().known().orElse(Topology.EMPTY).indices().values().stream()
                .filter(index -> index.flag(flags).equals(flag) && !index.closed())
                .toList();
        var missing = new ArrayList<String>();
        if (flag.write() == Flag.Writes.ELASTICSEARCH) {
            missing.add("writes do not go to ClickHouse");
        }
        if (!flag.onlyClickHouse()) {
            readiness
                    .follower()
                    .trouble()
                    .ifPresent(reason -> missing.add("the upstream's state cannot be read: " + reason));
            indices.forEach(index -> repairs.missing(index).ifPresent(missing::add));
        }
        ObjectNode json = flag.toJson().put("forced", flag.forced());
        List<Ledger.Copy> copies = indices.stream()
                .flatMap(index -> readiness.ledger().of(index.name()).stream())
                .toList();
        json.put("stage", stage(flag, copies.stream().anyMatch(copy -> copy.progress() != null)))
                .put("ready", missing.isEmpty());
        FlagChanges.named(missing).forEach(json.putArray("missing")::add);
        json.put(
                "gaps",
                indices.stream()
                        .mapToInt(index -> readiness.gaps().of(index.name()).size())
                        .sum());
        Optional.ofNullable(store.missedWrites().get(flag.pattern()))
                .ifPresent(since -> json.put("elasticsearch_behind_since", since));
        json.putObject("backfill")
                .put("indices", indices.size())
                .put(
                        "verified_indices",
                        copies.stream().filter(Ledger.Copy::verified).count())
                .put(
                        "verified_logs",
                        copies.stream().mapToLong(Status::verifiedLogs).sum())
                .put(
                        "copied_logs",
                        copies.stream().mapToLong(Status::copiedLogs).sum())
                .put(
                        "fraction",
                        indices.isEmpty()
                                ? 1
                                : copies.stream().mapToDouble(Status::fraction).sum() / indices.size());
        return json;
    }

    private static String stage(Flag flag, boolean copying) {
        if (flag.onlyClickHouse()) {
            return "migrated";
        }
        return switch (flag.read()) {
            case CLICKHOUSE -> flag.rollout() == null ? "cut-over" : "rollout";
            case SHADOW -> "shadow";
            case ELASTICSEARCH -> copying ? "backfill" : flag.dual() ? "dual write" : "pass-through";
        };
    }

    private static long copiedLogs(Ledger.Copy copy) {
        Progress progress = copy.progress();
        if (progress == null || copy.verified()) {
            return copy.logs();
        }
        return progress.phase() == Progress.Phase.COPYING ? progress.done() : progress.total();
    }

    private static long verifiedLogs(Ledger.Copy copy) {
        Progress progress = copy.progress();
        return copy.verified()
                ? copy.logs()
                : progress != null && progress.phase() == Progress.Phase.VERIFYING ? progress.done() : 0;
    }

    /** Copying is the first half of an index's share, and verifying the second. */
    private static double fraction(Ledger.Copy copy) {
        Progress progress = copy.progress();
        if (copy.verified() || progress == null) {
            return copy.verified() ? 1 : 0;
        }
        return (copiedLogs(copy) + verifiedLogs(copy)) / (2.0 * Math.max(1, progress.total()));
    }

    /** The newest first. */
    ArrayNode history() {
        ArrayNode json = Json.MAPPER.createArrayNode();
        for (FlagStore.Change change : store.history().reversed()) {
            ObjectNode entry = json.addObject()
                    .put("time", change.time())
                    .put("user", change.user())
                    .put("pattern", change.pattern());
            entry.set("flags", change.flag() == null ? null : change.flag().toJson());
            change.overridden().forEach(entry.put("force", change.force()).putArray("overridden")::add);
        }
        return json;
    }
}
