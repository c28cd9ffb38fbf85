package dev.logbridge.platform.admin;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.Sequences;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Gives tables their storage policy, and moves each day of arrival to its volume when it is old enough. Where a part
 * lies is each replica's own affair, so every data node is looked at.
 */
record TierSteps(Catalog catalog, Clock clock) {
    private static final Sql OURS = Fn.equals.of(new Sql.Name("database"), Fn.currentDatabase.of());

    /** @param rank later volumes are colder */
    private record Volume(String policy, String name, long rank, List<String> disks) {}

    private record Part(long day, String disk) {}

    void check(Declaration wanted) {
        List<Declaration.Tenant> tiered = wanted.tenants().stream()
                .filter(tenant -> tenant.tiers() != null)
                .toList();
        for (Declaration.Tenant tenant : tiered) {
            for (Declaration.Tenant other : wanted.tenants()) {
                if (!Objects.equals(tenant.tiers(), other.tiers()) && Sharing.inOneTable(catalog, tenant, other)) {
                    throw new DeclarationException(
                            "the tenants [%s] and [%s] share a table, so they need the same tiers"
                                    .formatted(tenant.name(), other.name()));
                }
            }
        }
        if (!tiered.isEmpty()) {
            catalog.cluster().dataNodes().forEach((node, server) -> {
                List<Volume> volumes = volumes(server);
                tiered.forEach(tenant -> check(node, Objects.requireNonNull(tenant.tiers()), volumes));
            });
        }
    }

    private static void check(String node, Declaration.Tiers tiers, List<Volume> all) {
        List<String> names = all.stream()
                .filter(volume -> volume.policy().equals(tiers.policy()))
                .map(Volume::name)
                .toList();
        if (names.isEmpty()) {
            throw new DeclarationException("the node [" + node + "] has no storage policy [" + tiers.policy() + "]");
        }
        for (String volume : tiers.daysByVolume().keySet()) {
            if (!names.contains(volume)) {
                throw new DeclarationException("the storage policy [%s] of the node [%s] has no volume [%s], only %s"
                        .formatted(tiers.policy(), node, volume, names));
            }
        }
        List<Integer> ages = names.stream()
                .map(tiers.daysByVolume()::get)
                .filter(Objects::nonNull)
                .toList();
        if (!ages.equals(ages.stream().sorted().toList())) {
            throw new DeclarationException(
                    "logs must reach the volumes of [" + tiers.policy() + "] in the order " + names);
        }
    }

    List<Work> work(Declaration wanted) {
        var tiersByTable = new LinkedHashMap<LogTable, Declaration.Tiers>();
        for (Declaration.Tenant tenant : wanted.tenants()) {
            Declaration.Tiers tiers = tenant.tiers();
            if (tiers != null) {
                catalog.tablesOf(tenant.name()).forEach(table -> tiersByTable.put(table, tiers));
            }
        }
        var work = new ArrayList<Work>();
        if (!tiersByTable.isEmpty()) {
            new TreeMap<>(catalog.cluster().dataNodes())
                    .forEach((node, server) -> addWork(node, server, tiersByTable, work));
        }
        return work;
    }

    private void addWork(String node, ClickHouse server, Map<LogTable, Declaration.Tiers> tables, List<Work> work) {
        List<Volume> volumes = volumes(server);
        Map<String, String> policies = rows(server, "tables", OURS, "name", "storage_policy").stream()
                .collect(Collectors.toMap(
                        row -> row.get(0).asText(), row -> row.get(1).asText()));
        Map<String, List<Part>> parts = parts(server);
        tables.forEach((table, tiers) -> {
            String place = "table [" + table.label() + "] on node [" + node + "]";
            List<Sql.Name> pair = List.of(table.rows(), table.sources());
            if (pair.stream()
                    .anyMatch(name ->
                            !policies.getOrDefault(name.name(), tiers.policy()).equals(tiers.policy()))) {
                work.add(Work.of(
                        "give " + place + " the storage policy [" + tiers.policy() + "]",
                        () -> pair.forEach(name -> server.execute(
                                "ALTER TABLE %s MODIFY SETTING storage_policy = %s", name, Sql.of(tiers.policy())))));
            }
            var moves = new TreeMap<String, List<Runnable>>();
            for (Sql.Name name : pair) {
                parts.getOrDefault(name.name(), List.of()).stream()
                        .flatMap(part ->
                                colder(part, tiers, volumes).map(volume -> Map.entry(part.day(), volume)).stream())
                        .distinct()
                        .forEach(move -> moves.computeIfAbsent(move.getValue(), _ -> new ArrayList<>())
                                .add(() -> server.execute(
                                        "ALTER TABLE %s MOVE PARTITION %s TO VOLUME %s",
                                        name, Sql.of(move.getKey()), Sql.of(move.getValue()))));
            }
            moves.forEach((volume, statements) -> work.add(Work.of(
                    "move the old logs of " + place + " to volume [" + volume + "]",
                    () -> statements.forEach(Runnable::run))));
        });
    }

    /** Never a warmer one: ClickHouse itself moves parts down when a disk fills, and the two would fight. */
    private Optional<String> colder(Part part, Declaration.Tiers tiers, List<Volume> all) {
        long age = Sequences.partition(Sequences.firstOfDay(clock.instant())) - part.day();
        List<Volume> volumes = all.stream()
                .filter(volume -> volume.policy().equals(tiers.policy()))
                .toList();
        long rank = volumes.stream()
                .filter(volume -> volume.disks().contains(part.disk()))
                .mapToLong(Volume::rank)
                .max()
                .orElse(0);
        return volumes.stream()
                .filter(volume -> volume.rank() > rank
                        && age > tiers.daysByVolume().getOrDefault(volume.name(), Integer.MAX_VALUE))
                .max(Comparator.comparingLong(Volume::rank))
                .map(Volume::name);
    }

    private static List<Volume> volumes(ClickHouse server) {
        return rows(server, "storage_policies", Sql.TRUE, "policy_name", "volume_name", "volume_priority", "disks")
                .stream()
                .map(row -> new Volume(
                        row.get(0).asText(),
                        row.get(1).asText(),
                        row.get(2).asLong(),
                        row.get(3).asList().stream().map(Value::asText).toList()))
                .sorted(Comparator.comparingLong(Volume::rank))
                .toList();
    }

    private static Map<String, List<Part>> parts(ClickHouse server) {
        var parts = new HashMap<String, List<Part>>();
        Sql ofLogs = Sql.and(OURS, new Sql.Name("active"), Fn.startsWith.of(new Sql.Name("table"), Sql.of("t_")));
        for (List<Value> row : rows(server, "parts", ofLogs, "table", "partition_id", "disk_name")) {
            if (row.get(1).asText().matches("\\d{1,6}")) {
                parts.computeIfAbsent(row.get(0).asText(), _ -> new ArrayList<>())
                        .add(new Part(
                                Long.parseLong(row.get(1).asText()), row.get(2).asText()));
            }
        }
        return parts;
    }

    private static List<List<Value>> rows(ClickHouse server, String systemTable, Sql condition, String... columns) {
        return server.rows(SelectBuilder.fromSystem(systemTable)
                .select(Arrays.stream(columns).map(Sql.Name::new).toArray(Sql[]::new))
                .where(condition)
                .build());
    }
}
