package dev.logbridge.platform.cluster;

import com.clickhouse.client.api.ServerException;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.sql.Sql;
import java.util.Set;

/** The shard that one insert goes to, whole. */
public final class Destination {
    /** Not enough space, and too many parts. */
    private static final Set<Integer> NO_ROOM = Set.of(243, 252);

    private final Membership membership;
    private final Shard shard;
    private final Shard.Disowned rows;
    private boolean leaving;

    Destination(Membership membership, Shard shard, Sql.Name table, long first, long last) {
        this.membership = membership;
        this.shard = shard;
        rows = new Shard.Disowned(shard.number(), table, first, last);
    }

    public ClickHouse server() {
        if (leaving) {
            throw new PlatformException(PlatformException.Kind.UNAVAILABLE, "a shard is down");
        }
        return shard.require().connection();
    }

    /** Fails if what was just read from the server may be the work of another gateway, which reuses numbers. */
    public void requireOwnership() {
        membership.requireOwnership(shard.require());
    }

    /**
     * For a first attempt that the server has refused, and so has surely not stored.
     *
     * @return whether that is what happened, and another shard can take the rows
     */
    public boolean passOver(PlatformException failure) {
        if (!hasNoRoom(failure)) {
            return false;
        }
        shard.rest();
        return membership.shards().stream().anyMatch(Shard::takesLogs);
    }

    private static boolean hasNoRoom(PlatformException failure) {
        return failure.getCause() instanceof ServerException refusal && NO_ROOM.contains(refusal.getCode());
    }

    /**
     * Gives up on a shard that has failed. Whatever it has stored of these rows, or yet will, is removed before it is
     * read again, so they can be sent elsewhere.
     *
     * @return false for the first shard, without which nothing can be recorded
     */
    public boolean leave(PlatformException failure) {
        if (shard.number() == 0 || failure.kind() != PlatformException.Kind.UNAVAILABLE) {
            return false;
        }
        // The record may be stored though its reply is lost, so there is no way back from here.
        leaving = true;
        membership.disown(shard, rows, String.valueOf(failure.getMessage()));
        return true;
    }
}
