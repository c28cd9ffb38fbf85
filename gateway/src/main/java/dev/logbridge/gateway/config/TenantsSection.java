package dev.logbridge.gateway.config;

import static dev.logbridge.gateway.config.ConfigFile.duration;
import static dev.logbridge.gateway.config.ConfigFile.entries;
import static dev.logbridge.gateway.config.ConfigFile.patterns;
import static dev.logbridge.gateway.config.ConfigFile.section;
import static dev.logbridge.gateway.config.ConfigFile.within;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.platform.tenant.TenantLimits;
import dev.logbridge.platform.tenant.TenantSettings;
import dev.logbridge.translator.mapping.Wildcards;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;

/** Reads {@code tenants}. */
final class TenantsSection {
    /** The client gives up on a silent ClickHouse after this long. */
    private static final Duration LONGEST_QUERY = Duration.ofMinutes(10);

    private TenantsSection() {}

    /** @param embedded whether ClickHouse runs on this machine, whose cores are known */
    static TenantSettings read(JsonObject tenants, boolean embedded) {
        int cores = (int) within(
                tenants, "cores", 0, 65_536, embedded ? Runtime.getRuntime().availableProcessors() : 0);
        TenantLimits defaults = section(tenants, "defaults", given -> limits(given, TenantLimits.DEFAULT));
        var names = new HashSet<String>();
        return new TenantSettings(
                defaults,
                entries(tenants, "groups", group -> {
                    String name = group.require("name").text();
                    if (!names.add(name)) {
                        throw group.value().invalid("two groups are named [" + name + "]");
                    }
                    List<String> indices = patterns(group.require("indices"));
                    return new TenantSettings.Group(
                            name,
                            index -> indices.stream().anyMatch(pattern -> Wildcards.matches(pattern, index)),
                            limits(group, defaults));
                }),
                cores);
    }

    private static TenantLimits limits(JsonObject given, TenantLimits usual) {
        Duration time = duration(given, "query_time", usual.time());
        if (time.toMillis() <= 0 || time.compareTo(LONGEST_QUERY) > 0) {
            throw given.require("query_time").invalid("expected from 1ms to " + LONGEST_QUERY.toMinutes() + "m");
        }
        return new TenantLimits(
                within(given, "ingest_bytes_per_second", 0, Long.MAX_VALUE, usual.ingestBytesPerSecond()),
                (int) within(given, "queries_in_flight", 1, 48, usual.queriesInFlight()),
                (int) within(given, "query_queue", 0, 1_000_000, usual.queue()),
                (int) within(given, "query_threads", 0, 1024, usual.threads()),
                within(given, "query_memory_bytes", 0, Long.MAX_VALUE, usual.memoryBytes()),
                time);
    }
}
