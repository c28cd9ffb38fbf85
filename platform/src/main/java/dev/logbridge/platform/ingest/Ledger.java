package dev.logbridge.platform.ingest;

import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.write.Origin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Knows which positions of each stream are stored, in whatever table, so that judging a log costs no statement. It is
 * saved with the checkpoints, and {@link Recovery} adds the {@link Receipt receipts} that came after them.
 */
final class Ledger {
    private static final String KIND = "platform.stream";

    private final Map<String, Account> accounts = new ConcurrentHashMap<>();

    /** Its monitor guards the positions. */
    private static final class Account {
        final Positions stored = new Positions();

        /** The earliest position at which a delivery to this process began. */
        long servedFrom = Long.MAX_VALUE;

        /** Held through a whole commit, and guards the writers whose last insert for this stream failed. */
        final ReentrantLock turn = new ReentrantLock();

        final Set<TableWriter> inDoubt = new HashSet<>();
    }

    /** Adds what the last checkpoint saved. */
    void load(Metadata metadata) {
        metadata.list(KIND).forEach((stream, text) -> add(stream, Positions.parse(text)));
    }

    /**
     * Runs a commit while no other can touch its streams, and once every earlier insert of theirs is known to be stored
     * or not. So a sender that has lost its partition cannot race the one that took it over.
     */
    <T> T exclusively(Collection<Origin.Stream> streams, Collection<TableWriter> writers, Supplier<T> commit) {
        List<Account> ordered = streams.stream()
                .map(Origin.Stream::name)
                .distinct()
                .sorted()
                .map(this::account)
                .toList();
        ordered.forEach(account -> account.turn.lock());
        try {
            for (Account account : ordered) {
                account.inDoubt.forEach(TableWriter::settle);
                account.inDoubt.clear();
                account.inDoubt.addAll(writers);
            }
            streams.forEach(this::closeGaps);
            T result = commit.get();
            ordered.forEach(account -> account.inDoubt.clear());
            return result;
        } finally {
            ordered.forEach(account -> account.turn.unlock());
        }
    }

    boolean has(Origin origin) {
        Account account = account(origin.stream().name());
        synchronized (account) {
            return account.stored.contains(origin.position());
        }
    }

    void add(Receipt receipt) {
        receipt.forEach(this::add);
    }

    /** What must be saved to bring the metadata up to date. */
    List<Metadata.Change> unsaved(Metadata metadata) {
        var changes = new ArrayList<Metadata.Change>();
        accounts.forEach((stream, account) -> {
            String text;
            synchronized (account) {
                text = account.stored.toString();
            }
            if (!text.equals(metadata.get(KIND, stream).orElse(""))) {
                changes.add(new Metadata.Change(KIND, stream, text));
            }
        });
        return changes;
    }

    /**
     * Believes the sender only about what it sent to this process. The store may since have been emptied, or restored
     * from a backup, and the earlier logs must then be taken again.
     */
    private void closeGaps(Origin.Stream stream) {
        Account account = account(stream.name());
        synchronized (account) {
            account.servedFrom = Math.min(account.servedFrom, stream.settledUntil());
            account.stored.add(Math.max(stream.settledFrom(), account.servedFrom), stream.settledUntil());
        }
    }

    private void add(String stream, Positions positions) {
        Account account = account(stream);
        synchronized (account) {
            account.stored.addAll(positions);
        }
    }

    private Account account(String stream) {
        return accounts.computeIfAbsent(stream, _ -> new Account());
    }
}
