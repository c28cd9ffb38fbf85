package dev.logbridge.gateway.migration.flags;

import dev.logbridge.platform.Metadata;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the flags and their history. All requests reach the gateway that owns the database, so a change holds at once. */
public final class FlagStore {
    /**
     * @param flag null if the pattern was removed
     * @param overridden the objections that {@code force} set aside
     */
    public record Change(
            String time,
            String user,
            String pattern,
            @Nullable Flag flag,
            boolean force,
            List<String> overridden) {}

    private final Metadata metadata;
    private final Records<Flag> flags;
    private final Records<Change> history;
    private final Records<String> missed;
    private volatile Flags current;

    public FlagStore(Metadata metadata) {
        this.metadata = metadata;
        flags = new Records<>(metadata, "migration.flag", Flag.class);
        history = new Records<>(metadata, "migration.history", Change.class);
        missed = new Records<>(metadata, "migration.missed", String.class);
        current = new Flags(List.copyOf(flags.all().values()));
    }

    public Flags current() {
        return current;
    }

    /** Oldest first. */
    public List<Change> history() {
        return List.copyOf(history.all().values());
    }

    public synchronized void apply(Change change) {
        String key = "%012d".formatted(history.all().size() + 1);
        metadata.apply(List.of(flags.change(change.pattern(), change.flag()), history.change(key, change)));
        current = current.with(change.pattern(), change.flag());
    }

    /** Call before a write that Elasticsearch will not get. */
    public void noteMissedWrite(Flag flag, Instant now) {
        if (!missed.has(flag.pattern())) {
            missed.put(flag.pattern(), now.toString());
        }
    }

    /** For each pattern whose writes Elasticsearch has missed, the time of the first. */
    public Map<String, String> missedWrites() {
        return missed.all();
    }

    public void forgetMissedWrites(String pattern) {
        missed.remove(pattern);
    }
}
