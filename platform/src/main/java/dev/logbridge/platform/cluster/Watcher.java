package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads one server's token again and again. That renews the lease, and notices a server that fails or returns. */
final class Watcher {
    private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);
    private static final Duration INTERVAL = Duration.ofMillis(300);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final Duration SILENCE = Duration.ofSeconds(10);

    private final Membership membership;
    private final Member member;

    private Watcher(Membership membership, Member member) {
        this.membership = membership;
        this.member = member;
    }

    static void start(Membership membership, Member member) {
        Thread.ofVirtual().name("watch " + member.node().name()).start(new Watcher(membership, member)::watch);
    }

    private void watch() {
        while (!membership.isClosed()
                && !membership.tenure().ended().isDone()
                && membership.members().contains(member)) {
            try {
                look();
            } catch (RuntimeException e) {
                LOG.warn(
                        "The node [{}] could not be looked after: {}",
                        member.node().name(),
                        e.toString());
            }
            LockSupport.parkNanos((member.isAdmitted() ? INTERVAL : RETRY).toNanos());
        }
    }

    private void look() {
        long asked = System.nanoTime();
        boolean wasAdmitted = member.isAdmitted();
        try {
            CompletableFuture.runAsync(() -> probe(wasAdmitted), Thread::startVirtualThread)
                    .orTimeout(SILENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            lose(e.getCause() instanceof PlatformException known ? String.valueOf(known.getMessage()) : "it is silent");
            return;
        }
        if (wasAdmitted && membership.home().serving().orElse(null) == member) {
            membership.tenure().confirm(asked);
        }
        if (!member.isAdmitted() || needsAnother()) {
            membership.exclusively(() -> membership.admission().settle(other -> other == member));
        }
    }

    private void probe(boolean admitted) {
        if (admitted) {
            membership.requireOwnership(member);
        } else {
            member.mark();
        }
    }

    /** Whether this server could take the place of one that was marked down by a failed statement. */
    private boolean needsAnother() {
        boolean standsIn = membership.shards().stream()
                .anyMatch(shard -> shard.serving().isEmpty() && shard.replicas().contains(member));
        boolean shardsServe =
                membership.shards().stream().allMatch(shard -> shard.serving().isPresent());
        return standsIn
                || (shardsServe
                        && membership.queryNodes().contains(member)
                        && membership.gap().isPresent());
    }

    private void lose(String reason) {
        // Nothing can be done without a lone first shard, so its statements are left to wait for it.
        if (membership.isClosed() || membership.home().replicas().equals(List.of(member))) {
            return;
        }
        member.markDown(reason);
        membership.shards().forEach(membership.admission()::setQuorum);
    }
}
