package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * One gateway's time as the owner of a database. Tokens keep a former owner from writing. A lease keeps it from
 * answering out of its memory: it lasts a short while from each sight of its own token, and a successor waits it out.
 */
public final class Tenure {
    private static final int TERM_DIGITS = 12;

    /** Long enough for a busy server to answer, or one that died to restart. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Duration lease;
    private final String nonce = UUID.randomUUID().toString().substring(0, 8);
    private final AtomicLong fencings = new AtomicLong();
    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private volatile String term = "";
    private volatile long confirmedNanos;

    Tenure(Duration lease) {
        this.lease = lease;
        confirmedNanos = System.nanoTime() - lease.toNanos();
    }

    /** Completes, with the reason, when another gateway has taken over. */
    public CompletableFuture<String> ended() {
        return ended.copy();
    }

    /** Whether no other gateway can have answered a request yet. It waits for a lease that has lapsed. */
    public boolean isCertain() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!ended.isDone() && System.nanoTime() - confirmedNanos >= lease.toNanos()) {
            if (System.nanoTime() > deadline) {
                return false;
            }
            LockSupport.parkNanos(5_000_000);
        }
        return !ended.isDone();
    }

    /** False for a lone gateway on a lone server, which needs no tokens. */
    public boolean hasBegun() {
        return !term.isEmpty();
    }

    /** @param token the greatest so far, or empty */
    void beginAfter(String token) {
        long last = token.isEmpty() ? 0 : Long.parseLong(token.substring(0, TERM_DIGITS));
        term = padded(last + 1) + "-" + nonce;
    }

    /** Each fencing has a token of its own, which also stops this gateway's own inserts from before it. */
    String nextToken() {
        return term + "-" + padded(fencings.incrementAndGet());
    }

    /** Ends the tenure, and fails, if a server's token is a successor's. */
    void check(String token) {
        if (!token.startsWith(term) && token.compareTo(term) > 0) {
            end("another Logbridge has taken over the database");
        }
        if (ended.isDone()) {
            throw new PlatformException(PlatformException.Kind.UNAVAILABLE, ended.join());
        }
    }

    /** @param askedNanos from before the token was read */
    void confirm(long askedNanos) {
        confirmedNanos = askedNanos;
    }

    void end(String reason) {
        ended.complete(reason);
    }

    private static String padded(long number) {
        String digits = Long.toString(number);
        return "0".repeat(TERM_DIGITS - digits.length()) + digits;
    }
}
