package dev.logbridge.platform;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.util.EnumSet;
import java.util.Set;

/**
 * @param server the HTTP address of ClickHouse
 * @param database created if it is absent
 * @param queueBytes source bytes that may be on their way to disk at once
 * @param columnBudget typed columns per table; further fields go to the overflow
 * @param columnCacheBytes memory for cached columns, most of it outside the heap
 * @param sourceCacheBytes memory for cached sources, outside the heap
 * @param optimisations the ones switched on; none of them changes an answer
 * @param eagerTuning tune for a query at first sight and however small the table, for tests
 */
public record PlatformSettings(
        URI server,
        String user,
        String password,
        String database,
        long queueBytes,
        int columnBudget,
        long columnCacheBytes,
        long sourceCacheBytes,
        Set<Optimisation> optimisations,
        boolean eagerTuning) {

    public PlatformSettings {
        optimisations = Set.copyOf(optimisations);
    }

    public static PlatformSettings defaults(URI server, String user, String password, String database) {
        return new PlatformSettings(
                server,
                user,
                password,
                database,
                200L << 20,
                256,
                512L << 20,
                Math.min(512L << 20, machineMemory() / 16),
                EnumSet.allOf(Optimisation.class),
                false);
    }

    /** In a container, its limit. */
    private static long machineMemory() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }

    @Override
    public String toString() {
        return "PlatformSettings[" + server + ", " + database + "]";
    }
}
