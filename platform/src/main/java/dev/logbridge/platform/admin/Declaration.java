package dev.logbridge.platform.admin;

import dev.logbridge.platform.cluster.Topology;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** @param topology with no shards, the nodes are left as they are */
public record Declaration(Topology topology, List<Tenant> tenants) {
    public static final Declaration EMPTY = new Declaration(Topology.UNDECLARED, List.of());

    public Declaration {
        tenants = List.copyOf(tenants);
    }

    /**
     * The namespaces, present and future, that have one name but for a date or a rollover number.
     *
     * @param table tenants that name the same one share it; null leaves the choice to the platform
     * @param pinned fields that have columns, whatever the budget
     * @param overflow fields that have none
     */
    public record Tenant(
            String name,
            @Nullable String table,
            @Nullable Integer retentionDays,
            @Nullable Tiers tiers,
            Set<String> pinned,
            Set<String> overflow) {
        public Tenant {
            pinned = Set.copyOf(pinned);
            overflow = Set.copyOf(overflow);
        }
    }

    /** @param daysByVolume how many days after their arrival logs move to each volume of the storage policy */
    public record Tiers(String policy, Map<String, Integer> daysByVolume) {
        public Tiers {
            daysByVolume = Map.copyOf(daysByVolume);
        }
    }
}
