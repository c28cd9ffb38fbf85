package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.DocumentUpdate;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.ingest.Sources;
import dev.logbridge.translator.script.ScriptInterpreter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What an update or a script decided to do with a document. */
sealed interface Revision {
    record Store(byte[] source) implements Revision {}

    record Remove() implements Revision {}

    record Keep() implements Revision {}

    /** @param current null if the id is not stored */
    static Revision of(Write.Update write, Index index, @Nullable StoredLog current, long now) {
        DocumentUpdate update = write.update();
        String id = Objects.requireNonNull(write.action().id());
        if (current == null) {
            String upsert = update.upsert();
            if (upsert == null) {
                throw DocumentErrors.missing(index, id);
            }
            var created = new StoredLog(id, -1, -1, write.action().routing(), upsert.getBytes(StandardCharsets.UTF_8));
            return update.change() instanceof DocumentUpdate.Scripted(Script script, boolean onUpsert) && onUpsert
                    ? scripted(script, index, created, "create", now)
                    : new Store(created.source());
        }
        if (!index.mapping().sourceEnabled()) {
            throw DocumentErrors.sourceMissing(index, id);
        }
        if (write.action().condition() instanceof WriteCondition.SequenceNumber required
                && !required.equals(
                        new WriteCondition.SequenceNumber(current.operation(), DocumentErrors.PRIMARY_TERM))) {
            throw DocumentErrors.conflict(index, id, required, current.version(), current.operation());
        }
        return switch (update.change()) {
            case DocumentUpdate.Scripted scripted -> scripted(scripted.script(), index, current, "index", now);
            case DocumentUpdate.Merge(String document, boolean detectNoop) -> {
                Map<String, @Nullable Object> source = Sources.read(current.source());
                boolean changed = merge(source, Sources.read(document));
                yield changed || !detectNoop ? new Store(Sources.write(source)) : new Keep();
            }
        };
    }

    private static Revision scripted(Script script, Index index, StoredLog log, String operation, long now) {
        var context = new ScriptContext(index.name(), log, operation, now);
        try {
            context.run(ScriptInterpreter.of(script, "ctx"));
        } catch (RequestException e) {
            throw e.isRefusal()
                    ? e
                    : RequestException.illegalArgument("failed to execute script")
                            .causedBy(e);
        }
        if (context.operation().equals(operation)) {
            return new Store(context.source());
        }
        return context.operation().equals("delete") && log.operation() >= 0 ? new Remove() : new Keep();
    }

    /** Objects merge, and everything else is replaced. Says whether anything changed. */
    private static boolean merge(Map<String, @Nullable Object> target, Map<String, @Nullable Object> changes) {
        boolean changed = false;
        for (Map.Entry<String, @Nullable Object> change : changes.entrySet()) {
            Object old = target.get(change.getKey());
            if (old instanceof Map<?, ?> inner && change.getValue() instanceof Map<?, ?> innerChanges) {
                changed |= merge(Sources.asMap(inner), Sources.asMap(innerChanges));
            } else {
                changed |= !target.containsKey(change.getKey()) || !Objects.equals(old, change.getValue());
                target.put(change.getKey(), change.getValue());
            }
        }
        return changed;
    }
}
