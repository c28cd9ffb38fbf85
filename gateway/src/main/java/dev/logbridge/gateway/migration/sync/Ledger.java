package dev.logbridge.gateway.migration.sync;

import dev.logbridge.gateway.migration.copy.Progress;
import dev.logbridge.gateway.migration.flags.Records;
import dev.logbridge.platform.Metadata;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What is known of each index that copies one of Elasticsearch's. */
public final class Ledger {
    /**
     * @param uuid of Elasticsearch's index
     * @param definition the version of its definition that is in force here
     * @param diverged it holds writes that Elasticsearch lacks, so nothing in it may be dropped unasked
     * @param operations a number of Elasticsearch's writes, all of which are known to be here; -1 if there is none
     * @param logs how many the last verification saw
     */
    public record Copy(
            String uuid,
            long definition,
            boolean diverged,
            @Nullable Progress progress,
            boolean verified,
            long operations,
            long logs) {
        static Copy of(String uuid, boolean diverged) {
            return new Copy(uuid, -1, diverged, null, false, -1, 0);
        }

        Copy withDefinition(long version) {
            return new Copy(uuid, version, diverged, progress, verified, operations, logs);
        }

        Copy withProgress(Progress place) {
            return new Copy(uuid, definition, diverged, place, verified, operations, logs);
        }

        Copy withOperations(long count) {
            return new Copy(uuid, definition, diverged, progress, verified, count, logs);
        }

        Copy asVerified(Progress end) {
            return new Copy(uuid, definition, false, null, true, end.operations(), end.done());
        }

        public Copy asDiverged() {
            return new Copy(uuid, -1, true, null, false, -1, logs);
        }
    }

    private final Metadata metadata;
    private final Records<Copy> stored;
    private final Map<String, Copy> copies;

    public Ledger(Metadata metadata) {
        this.metadata = metadata;
        stored = new Records<>(metadata, "migration.copy", Copy.class);
        copies = new ConcurrentHashMap<>(stored.all());
    }

    public Optional<Copy> of(String index) {
        return Optional.ofNullable(copies.get(index));
    }

    public Set<String> names() {
        return Set.copyOf(copies.keySet());
    }

    synchronized void put(String index, Copy copy) {
        stored.put(index, copy);
        copies.put(index, copy);
    }

    public synchronized void update(Collection<String> indices, UnaryOperator<Copy> change) {
        var changed = new HashMap<String, Copy>();
        indices.forEach(index -> of(index).map(change).ifPresent(copy -> changed.put(index, copy)));
        metadata.apply(changed.entrySet().stream()
                .map(entry -> stored.change(entry.getKey(), entry.getValue()))
                .toList());
        copies.putAll(changed);
    }

    synchronized void remove(String index) {
        stored.remove(index);
        copies.remove(index);
    }
}
