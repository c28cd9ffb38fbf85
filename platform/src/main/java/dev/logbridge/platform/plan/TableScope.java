package dev.logbridge.platform.plan;

import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.LogTable;
import java.util.List;
import java.util.function.Consumer;

/**
 * The part of one table that a statement reads.
 *
 * @param visibility the condition that keeps the rows of these namespaces which the view sees
 * @param uses is told how the statement uses each slot
 */
public record TableScope(LogTable table, List<Catalog.Tenant> tenants, Sql visibility, Consumer<FieldUse> uses) {}
