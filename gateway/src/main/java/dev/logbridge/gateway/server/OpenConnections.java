package dev.logbridge.gateway.server;

import dev.logbridge.dsl.RequestException;
import io.netty.channel.Channel;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.Set;

/**
 * Bounds the number of connections. At the limit, the one that has been idle longest makes way, so that nobody can
 * shut others out by holding connections open.
 */
final class OpenConnections {
    private final int limit;
    private final Set<Channel> working = new HashSet<>();
    private final SequencedSet<Channel> idle = new LinkedHashSet<>();

    OpenConnections(int limit) {
        this.limit = limit;
    }

    RequestException refusal() {
        return new RequestException(
                429, "es_rejected_execution_exception", "rejected execution: all " + limit + " connections are in use");
    }

    synchronized int count() {
        return working.size() + idle.size();
    }

    /** One is taken even when all are working, to be told so. */
    void add(Channel channel) {
        Channel displaced;
        synchronized (this) {
            displaced = count() >= limit && !idle.isEmpty() ? idle.removeFirst() : null;
            idle.add(channel);
        }
        if (displaced != null) {
            displaced.close();
        }
        channel.closeFuture().addListener(_ -> remove(channel));
    }

    /** @return false if the limit is reached by connections that are working, or this one has been displaced */
    synchronized boolean startWork(Channel channel) {
        if (working.size() < limit && idle.remove(channel)) {
            working.add(channel);
        }
        return working.contains(channel);
    }

    synchronized void endWork(Channel channel) {
        if (working.remove(channel)) {
            idle.add(channel);
        }
    }

    private synchronized void remove(Channel channel) {
        working.remove(channel);
        idle.remove(channel);
    }
}
