package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.dsl.search.SourceFilter;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.platform.write.Precondition;
import dev.logbridge.platform.write.Source;
import dev.logbridge.platform.write.WriteBatch;
import dev.logbridge.platform.write.WriteResult;
import dev.logbridge.translator.search.SourceWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes that are committed together. */
final class WriteRound {
    /**
     * A commit takes longer here than in Elasticsearch, so racing updates would collide more often. An update that has
     * no condition means the same whenever it is applied, so it is tried again even if the client did not ask.
     */
    private static final int FREE_RETRIES = 50;

    private static final Precondition NEVER = new Precondition.LastOperation(Long.MAX_VALUE);

    /** @param source what an update stored, or null */
    private record Staged(PendingWrite pending, byte @Nullable [] source) {}

    private final WriteBatch batch;
    private final WriteOutcome[] outcomes;
    private final List<Staged> staged = new ArrayList<>();

    WriteRound(WriteBatch batch, WriteOutcome[] outcomes) {
        this.batch = batch;
        this.outcomes = outcomes;
    }

    /** @param current what is stored now, for an update */
    void stage(PendingWrite pending, @Nullable StoredLog current, long now) {
        WriteAction action = pending.write().action();
        try {
            switch (pending.write()) {
                case Write.Put(var _, byte[] bytes, int offset, int length) -> {
                    put(pending, pending.routing(), precondition(action), new Source(bytes, offset, length));
                    staged.add(new Staged(pending, null));
                }
                case Write.Delete _ -> delete(pending, precondition(action));
                case Write.Update update ->
                    revise(pending, Revision.of(update, pending.destination().index(), current, now), current);
                case Write.Unreadable(var _, RequestException failure) -> throw failure;
            }
        } catch (RuntimeException e) {
            outcomes[pending.position()] = pending.failed(DocumentErrors.ofOneWrite(e, pending.origin()));
        }
    }

    /** Returns the updates that lost a race and should be tried again. */
    List<PendingWrite> commit(int attempt) {
        var lost = new ArrayList<PendingWrite>();
        List<WriteResult> results = staged.isEmpty() ? List.of() : batch.commit();
        for (int i = 0; i < results.size(); i++) {
            PendingWrite pending = staged.get(i).pending();
            WriteResult result = results.get(i);
            if (result.outcome() == WriteResult.Outcome.CONFLICT && mayRetry(pending, attempt)) {
                lost.add(pending);
            } else {
                outcomes[pending.position()] = outcome(staged.get(i), result);
            }
        }
        return lost;
    }

    private void revise(PendingWrite pending, Revision revision, @Nullable StoredLog current) {
        Precondition unchanged =
                current == null ? Precondition.ABSENT : new Precondition.LastOperation(current.operation());
        switch (revision) {
            case Revision.Store(byte[] source) -> {
                String routing = pending.routing().isEmpty() && current != null ? current.routing() : pending.routing();
                put(pending, routing, unchanged, Source.of(source));
                staged.add(new Staged(pending, source));
            }
            case Revision.Remove _ -> delete(pending, unchanged);
            case Revision.Keep _ -> {
                WriteAction action = pending.write().action();
                outcomes[pending.position()] = new WriteOutcome.Done(
                        action,
                        pending.destination().index().name(),
                        Objects.requireNonNull(action.id()),
                        WriteOutcome.Result.NOOP,
                        current == null ? -1 : current.version(),
                        current == null ? -1 : current.operation(),
                        0,
                        returned(action, current == null ? null : current.source()));
            }
        }
    }

    private void put(PendingWrite pending, String routing, Precondition precondition, Source source) {
        batch.put(
                pending.namespace(),
                pending.write().action().id(),
                routing,
                precondition,
                source,
                pending.destination().indexer());
        Origin origin = pending.origin();
        if (origin != null) {
            batch.cameFrom(origin);
        }
    }

    private void delete(PendingWrite pending, Precondition precondition) {
        batch.delete(
                pending.namespace(),
                Objects.requireNonNull(pending.write().action().id()),
                precondition);
        staged.add(new Staged(pending, null));
    }

    /** A conditional update is read again too, and then fails with what is stored by now. */
    private static boolean mayRetry(PendingWrite pending, int attempt) {
        return pending.isUpdate()
                && attempt - FREE_RETRIES < pending.write().action().retryOnConflict();
    }

    private static Precondition precondition(WriteAction action) {
        return switch (action.condition()) {
            case WriteCondition.None _ ->
                action.kind() == WriteKind.CREATE && action.id() != null ? Precondition.ABSENT : Precondition.NONE;
            case WriteCondition.SequenceNumber(long operation, long term) ->
                term == DocumentErrors.PRIMARY_TERM ? new Precondition.LastOperation(operation) : NEVER;
            case WriteCondition.ExternalVersion(long version, boolean orEqual) ->
                new Precondition.NewerVersion(version, orEqual);
        };
    }

    private static WriteOutcome outcome(Staged staged, WriteResult result) {
        PendingWrite pending = staged.pending();
        return switch (result.outcome()) {
            case CREATED -> done(staged, result, WriteOutcome.Result.CREATED);
            case REPLACED -> done(staged, result, WriteOutcome.Result.UPDATED);
            case DELETED -> done(staged, result, WriteOutcome.Result.DELETED);
            case NOT_FOUND -> done(staged, result, WriteOutcome.Result.NOT_FOUND);
            case REPEAT -> done(staged, result, WriteOutcome.Result.NOOP);
            case CONFLICT ->
                pending.failed(DocumentErrors.conflict(
                        pending.destination().index(),
                        result.id(),
                        pending.write().action().condition(),
                        result.version(),
                        result.operation()));
        };
    }

    private static WriteOutcome done(Staged staged, WriteResult result, WriteOutcome.Result kind) {
        WriteAction action = staged.pending().write().action();
        Destination destination = staged.pending().destination();
        return new WriteOutcome.Done(
                action,
                destination.index().name(),
                result.id(),
                kind,
                result.version(),
                result.operation(),
                destination.copies(),
                returned(action, staged.source()));
    }

    private static byte @Nullable [] returned(WriteAction action, byte @Nullable [] source) {
        SourceFilter filter = action.returnedSource();
        return source == null || filter == null || !filter.enabled()
                ? null
                : SourceWriter.of(filter).apply(source);
    }
}
