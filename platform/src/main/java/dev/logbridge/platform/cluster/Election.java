package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.clickhouse.DatabaseLock;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a gateway that stands by who owns the database. Safety rests on fencing, so it may err. One thread uses it. */
public final class Election implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Election.class);

    private final List<ClickHouse> servers;
    private final Duration failover;
    private String watched = "";
    private long lastSignNanos;

    public Election(PlatformSettings settings, ClusterSettings cluster) {
        failover = cluster.failover();
        servers = cluster.seeds(settings).stream()
                .map(url -> {
                    var server = new ClickHouse(settings);
                    server.moveTo(url);
                    return server;
                })
                .toList();
    }

    /**
     * The owner's address, or empty if the place is free. Ask several times a second: an owner that shows no sign of
     * life for too long is put out.
     *
     * @throws PlatformException if no server answers, or the owner lets no gateway stand by
     */
    public Optional<URI> owner() {
        PlatformException failure = null;
        boolean answered = false;
        for (ClickHouse server : servers) {
            Optional<DatabaseLock.Holder> holder;
            try {
                holder = DatabaseLock.holder(server);
                answered = true;
            } catch (PlatformException e) {
                failure = e;
                continue;
            }
            if (holder.isPresent()) {
                return Optional.of(watch(server, holder.get()));
            }
        }
        watched = "";
        if (!answered && failure != null) {
            throw failure;
        }
        return Optional.empty();
    }

    private URI watch(ClickHouse server, DatabaseLock.Holder holder) {
        URI address = holder.address();
        if (address == null) {
            throw DatabaseLock.taken(server);
        }
        if (holder.beating() || !holder.name().equals(watched)) {
            watched = holder.name();
            lastSignNanos = System.nanoTime();
        } else if (System.nanoTime() - lastSignNanos > failover.toNanos()) {
            LOG.warn("The gateway at {} has been silent for {} s, and is put out", address, failover.toSeconds());
            DatabaseLock.evict(server, holder.name());
        }
        return address;
    }

    @Override
    public void close() {
        servers.forEach(ClickHouse::close);
    }
}
