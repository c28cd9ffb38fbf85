package dev.logbridge.platform.tenant;

import java.util.List;
import java.util.function.Predicate;

/**
 * Which namespaces share which limits.
 *
 * @param defaults for a namespace that no group covers, which is a tenant together with its other dates and rollovers
 * @param groups the first that covers a namespace counts
 * @param cores ClickHouse's, of which a flooding tenant gets half while others query; 0 if they are not known
 */
public record TenantSettings(TenantLimits defaults, List<Group> groups, int cores) {
    public record Group(String name, Predicate<String> covers, TenantLimits limits) {}

    public TenantSettings {
        groups = List.copyOf(groups);
    }
}
