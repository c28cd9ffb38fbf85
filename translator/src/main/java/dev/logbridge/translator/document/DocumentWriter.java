package dev.logbridge.translator.document;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.DocumentUpdate;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.dsl.search.SourceFilter;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.tenant.Tenants;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.platform.write.WriteBatch;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.admin.IndexCreator;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.ingest.IngestPipelines;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies writes: runs their pipelines, finds or creates their indices, and commits them. */
public final class DocumentWriter {
    /** The version that Elasticsearch reports for a document that a pipeline dropped. */
    private static final long DROPPED_VERSION = -3;

    private static final int DELETE_BYTES = 64;

    /** @param ingestMillis empty if no write had a pipeline */
    record Applied(List<WriteOutcome> outcomes, OptionalLong ingestMillis) {}

    /** Which writes fail when a tenant is over its rate. */
    private enum Admission {
        ALL_OR_NONE,
        BY_TENANT,
        UNCHECKED
    }

    private final Platform platform;
    private final IndexCatalog catalog;
    private final IndexCreator creator;
    private final IngestPipelines pipelines;
    private final Clock clock;
    private volatile Consumer<Index> beforeDelivery = _ -> {};

    public DocumentWriter(
            Platform platform, IndexCatalog catalog, IndexCreator creator, IngestPipelines pipelines, Clock clock) {
        this.platform = platform;
        this.catalog = catalog;
        this.creator = creator;
        this.pipelines = pipelines;
        this.clock = clock;
    }

    public Reply bulk(List<Write> writes, Refresh refresh) {
        long start = clock.millis();
        Applied applied = apply(writes, _ -> null, refresh, Admission.BY_TENANT);
        return WriteReplies.bulk(applied, refresh, clock.millis() - start);
    }

    public Reply single(Write write, Refresh refresh) {
        return WriteReplies.single(apply(List.of(write), refresh).outcomes().getFirst(), refresh);
    }

    /**
     * Stores the logs that are not stored already, and charges their tenants. After a failure, the same logs can be
     * delivered again.
     */
    public Delivery.Outcome deliver(List<Delivery> logs, Tenants tenants) {
        List<Write> writes = logs.stream().map(Delivery::toWrite).toList();
        Applied applied = apply(writes, position -> logs.get(position).origin(), Refresh.NONE, Admission.UNCHECKED);
        return Delivery.Outcome.of(logs, applied.outcomes(), tenants);
    }

    /** Deliveries do not pass the gateway's front. This is told the index of each before it is stored. */
    public void beforeDelivery(Consumer<Index> listener) {
        beforeDelivery = listener;
    }

    Applied apply(List<Write> writes, Refresh refresh) {
        return apply(writes, _ -> null, refresh, Admission.ALL_OR_NONE);
    }

    /** A full queue refuses all of the writes before any is made: the one signal that every shipper retries. */
    private Applied apply(
            List<Write> writes, IntFunction<@Nullable Origin> origins, Refresh refresh, Admission admission) {
        var outcomes = new WriteOutcome[writes.size()];
        var destinations = new Destinations(catalog, creator);
        try (WriteBatch batch = platform.newBatch(
                writes.stream().mapToLong(DocumentWriter::size).sum())) {
            long start = clock.millis();
            List<PendingWrite> pending = prepare(writes, origins, destinations, outcomes);
            long preparing = clock.millis() - start;
            var throttle = new Throttle(pending, each -> size(each.write()));
            List<PendingWrite> admitted = switch (admission) {
                case ALL_OR_NONE -> throttle.admitAll();
                case BY_TENANT -> throttle.admitSome(outcomes);
                case UNCHECKED -> pending;
            };
            if (admission == Admission.UNCHECKED) {
                admitted.forEach(
                        write -> beforeDelivery.accept(write.destination().index()));
            }
            throttle.inTurn(() -> commitAll(admitted, batch, outcomes));
            if (refresh != Refresh.NONE) {
                platform.refresh(destinations.namespaces());
            }
            return new Applied(
                    Arrays.asList(outcomes),
                    destinations.hadPipelines() ? OptionalLong.of(preparing) : OptionalLong.empty());
        } catch (PlatformException e) {
            // Shippers drop a whole request on a 404, though only one of its indices has gone.
            throw e.kind() == PlatformException.Kind.NAMESPACE_DELETED
                    ? new PlatformException(
                            PlatformException.Kind.UNAVAILABLE, "an index was deleted during the write", e)
                    : e;
        }
    }

    private List<PendingWrite> prepare(
            List<Write> writes,
            IntFunction<@Nullable Origin> origins,
            Destinations destinations,
            WriteOutcome[] outcomes) {
        var pending = new ArrayList<PendingWrite>(writes.size());
        for (int position = 0; position < writes.size(); position++) {
            Write sent = writes.get(position);
            WriteAction action = sent.action();
            try {
                if (sent instanceof Write.Unreadable(var _, RequestException failure)) {
                    throw failure;
                }
                if (sent instanceof Write.Put(var _, byte[] bytes, int offset, int length)) {
                    Limit.LOG_BYTES.check(length);
                    Json.checkTokens(bytes, offset, length);
                }
                Write write = throughPipelines(sent, destinations);
                if (write == null) {
                    String id = Objects.requireNonNullElse(action.id(), "auto-generated");
                    outcomes[position] = new WriteOutcome.Done(
                            action, action.index(), id, WriteOutcome.Result.NOOP, DROPPED_VERSION, -1, 0, null);
                    continue;
                }
                if ("".equals(write.action().id())) {
                    throw RequestException.illegalArgument("if _id is specified it must not be empty");
                }
                Destination destination = destinations.of(write.action());
                destination.checkAccepts(write);
                if (action.id() == null && write.action().id() != null && action.kind() == WriteKind.INDEX) {
                    requireReplacing(destination.index(), write.action().index());
                }
                if (revealsStoredLog(write)) {
                    destination.index().require(Right.READ);
                }
                pending.add(new PendingWrite(
                        position, write, destination, destination.routing(write.action()), origins.apply(position)));
            } catch (RuntimeException e) {
                outcomes[position] = new WriteOutcome.Failed(
                        action, action.index(), DocumentErrors.ofOneWrite(e, origins.apply(position)));
            }
        }
        return pending;
    }

    /** A log that came without an id was let in as one that can only be added. */
    private static void requireReplacing(Index index, String name) {
        Clearance clearance = Clearance.current();
        if (!clearance.caller().mayReplace(index.rightsName())) {
            throw clearance.refusal("[index] on [" + name + "] with an [_id] that a pipeline set");
        }
    }

    /** A script can put what it reads into an error. */
    private static boolean revealsStoredLog(Write write) {
        SourceFilter returned = write.action().returnedSource();
        return write instanceof Write.Update(var _, DocumentUpdate(DocumentUpdate.Change change, var _))
                && (!(change instanceof DocumentUpdate.Merge) || (returned != null && returned.enabled()));
    }

    /** Null if a pipeline dropped the document. */
    private @Nullable Write throughPipelines(Write write, Destinations destinations) {
        WriteAction action = write.action();
        if (write instanceof Write.Delete || !destinations.needsPipelines(action)) {
            return write;
        }
        if (write instanceof Write.Put put) {
            return pipelines.run(put, destinations::pipelinesOf);
        }
        if (write instanceof Write.Update(var _, DocumentUpdate(DocumentUpdate.Change change, String upsert))
                && upsert != null) {
            Write.Put processed = pipelines.run(
                    Write.Put.of(action, upsert.getBytes(StandardCharsets.UTF_8)), destinations::pipelinesOf);
            if (processed == null) {
                return null;
            }
            String document = new String(processed.bytes(), StandardCharsets.UTF_8);
            boolean isUpsert = change instanceof DocumentUpdate.Merge merge
                    && merge.document().equals(upsert);
            return new Write.Update(
                    action, new DocumentUpdate(isUpsert ? new DocumentUpdate.Merge(document, true) : change, document));
        }
        return write;
    }

    private void commitAll(List<PendingWrite> writes, WriteBatch batch, WriteOutcome[] outcomes) {
        boolean begun = false;
        try {
            for (List<PendingWrite> round : PendingWrite.inRounds(writes)) {
                for (int attempt = 0; !round.isEmpty(); attempt++) {
                    round = commit(round, attempt, batch, outcomes);
                    begun = true;
                }
            }
        } catch (PlatformException e) {
            if (!begun) {
                throw e;
            }
            // Failing the whole request now would have the client repeat updates that were made.
            RequestException failure = Failures.of(e);
            writes.stream()
                    .filter(write -> outcomes[write.position()] == null)
                    .forEach(write -> outcomes[write.position()] = write.failed(failure));
        }
    }

    private List<PendingWrite> commit(
            List<PendingWrite> writes, int attempt, WriteBatch batch, WriteOutcome[] outcomes) {
        Map<PendingWrite.Key, StoredLog> current = readForUpdates(writes);
        var round = new WriteRound(batch, outcomes);
        long now = clock.millis();
        for (PendingWrite write : writes) {
            round.stage(write, write.isUpdate() ? current.get(write.key()) : null, now);
        }
        catalog.saveMappings();
        return round.commit(attempt);
    }

    private Map<PendingWrite.Key, StoredLog> readForUpdates(List<PendingWrite> writes) {
        var current = new HashMap<PendingWrite.Key, StoredLog>();
        writes.stream()
                .filter(PendingWrite::isUpdate)
                .collect(Collectors.groupingBy(
                        PendingWrite::namespace,
                        Collectors.mapping(
                                write -> Objects.requireNonNull(write.key().id()), Collectors.toList())))
                .forEach((namespace, ids) -> platform.get(namespace, ids)
                        .forEach((id, log) -> current.put(new PendingWrite.Key(namespace, id), log)));
        return current;
    }

    private static long size(Write write) {
        return switch (write) {
            case Write.Put put -> put.length();
            case Write.Update(var _, DocumentUpdate(DocumentUpdate.Merge merge, var _)) ->
                merge.document().length();
            case Write.Update _, Write.Delete _, Write.Unreadable _ -> DELETE_BYTES;
        };
    }
}
