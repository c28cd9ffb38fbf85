package dev.logbridge.platform.ingest;

import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.platform.write.Precondition;
import dev.logbridge.platform.write.Source;
import org.jspecify.annotations.Nullable;

/**
 * A write that has been indexed and waits for its commit.
 *
 * @param id empty if it is to be generated
 * @param block null for a delete
 */
record PendingWrite(
        Catalog.Tenant tenant,
        String id,
        String routing,
        Precondition precondition,
        Source source,
        @Nullable RowBlock block,
        int row,
        @Nullable Origin origin) {

    PendingWrite from(Origin place) {
        return new PendingWrite(tenant, id, routing, precondition, source, block, row, place);
    }

    IdIndex.Key key() {
        return new IdIndex.Key(tenant.namespace().id(), id);
    }

    boolean isAllowedAfter(IdIndex.@Nullable State last) {
        return switch (precondition) {
            case Precondition.None _ -> true;
            case Precondition.Absent _ -> last == null || last.deleted();
            case Precondition.LastOperation(long operation) ->
                last != null && !last.deleted() && last.operation() == operation;
            case Precondition.NewerVersion(long version, boolean orEqual) ->
                last == null || version > last.version() || (orEqual && version == last.version());
            case Precondition.SwapVersion swap -> swap.last() == (last == null ? -1 : last.version());
        };
    }

    /** Whether a deleted id's version counts for the precondition, and so is reported after a conflict. */
    boolean setsVersion() {
        return precondition instanceof Precondition.NewerVersion || precondition instanceof Precondition.SwapVersion;
    }

    long versionAfter(IdIndex.@Nullable State last) {
        if (precondition instanceof Precondition.SwapVersion swap) {
            return swap.version();
        }
        return precondition instanceof Precondition.NewerVersion(long version, var _)
                ? version
                : last == null ? 1 : last.version() + 1;
    }
}
