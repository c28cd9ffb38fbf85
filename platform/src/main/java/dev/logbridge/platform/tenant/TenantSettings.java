package dev.logbridge.platform.tenant;

import java.util.List;
import java.util.function.Predicate;

/**
 * Which namespaces share which limits.
 *
 * @param defaults for a namespace that no group covers, which is a tenant together with its other dates and rollovers
 * @param groups the first that covers a namespace counts
 */
public record TenantSettings(TenantLimits defaults, List<Group> groups) {
    public static final TenantSettings DEFAULT = new TenantSettings(TenantLimits.DEFAULT, List.of());

    public record Group(String name, Predicate<String> covers, TenantLimits limits) {}

    public TenantSettings {
        groups = List.copyOf(groups);
    }
}
