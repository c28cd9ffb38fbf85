package dev.logbridge.platform.admin;

import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Placements;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Adding a tenant and changing its settings, which takes effect as the state is stored. */
record TenantSteps(Catalog catalog) {
    void check(Declaration wanted) {
        for (Declaration.Tenant tenant : wanted.tenants()) {
            String plain = Placements.tenantOf(tenant.name());
            if (!plain.equals(tenant.name())) {
                throw new DeclarationException("[" + tenant.name() + "] is an index of the tenant [" + plain
                        + "]; a tenant's name has no date and no rollover number");
            }
        }
    }

    Map<String, Placements.Settings> settings(Declaration wanted) {
        return wanted.tenants().stream()
                .collect(Collectors.toMap(
                        Declaration.Tenant::name,
                        tenant -> new Placements.Settings(tenant.table(), tenant.retentionDays())));
    }

    List<Step> steps(Declaration present, Declaration wanted) {
        Map<String, Declaration.Tenant> before =
                present.tenants().stream().collect(Collectors.toMap(Declaration.Tenant::name, Function.identity()));
        var steps = new ArrayList<Step>();
        for (Declaration.Tenant tenant : wanted.tenants()) {
            Declaration.Tenant old = before.remove(tenant.name());
            if (old == null) {
                steps.add(new Step("add tenant [" + tenant.name() + "]", false));
                old = new Declaration.Tenant(tenant.name(), null, null, null, Set.of(), Set.of());
            } else {
                describeChanges(old, tenant, steps);
            }
            if (!Objects.equals(old.retentionDays(), tenant.retentionDays())) {
                steps.add(retention(old, tenant));
            }
        }
        before.keySet().stream()
                .sorted()
                .forEach(name -> steps.add(new Step("stop managing tenant [" + name + "]; its logs stay", false)));
        return steps;
    }

    private static void describeChanges(Declaration.Tenant old, Declaration.Tenant tenant, List<Step> steps) {
        var changed = new LinkedHashMap<String, Boolean>();
        changed.put("table", !Objects.equals(old.table(), tenant.table()));
        changed.put("tiers", !Objects.equals(old.tiers(), tenant.tiers()));
        changed.put("pinned fields", !old.pinned().equals(tenant.pinned()));
        changed.put("overflow fields", !old.overflow().equals(tenant.overflow()));
        changed.forEach((part, differs) -> {
            if (differs) {
                steps.add(new Step("declare the " + part + " of [" + tenant.name() + "]", false));
            }
        });
    }

    private Step retention(Declaration.Tenant old, Declaration.Tenant tenant) {
        Integer before = old.retentionDays();
        Integer days = tenant.retentionDays();
        if (days == null) {
            return new Step("stop deleting the old logs of [" + tenant.name() + "]", false);
        }
        boolean hasLogs = catalog.namespacesOf(tenant.name()).stream()
                .anyMatch(namespace -> namespace.table().isCreated());
        return new Step(
                "delete the logs of [%s] that are older than %d days, from now on".formatted(tenant.name(), days),
                hasLogs && (before == null || days < before));
    }
}
