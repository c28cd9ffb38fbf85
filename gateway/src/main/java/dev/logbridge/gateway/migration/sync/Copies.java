package dev.logbridge.gateway.migration.sync;

import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.dialect.DocumentTypes;
import dev.logbridge.gateway.migration.copy.Definition;
import dev.logbridge.gateway.migration.copy.LogCopy;
import dev.logbridge.gateway.migration.copy.Progress;
import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.write.Precondition;
import dev.logbridge.translator.admin.IndexCopies;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexNames;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes definitions and logs from Elasticsearch into this gateway, and keeps the ledger true to them. */
public final class Copies {
    private final IndexCatalog catalog;
    private final IndexCopies indices;
    private final DocumentTypes types;
    private final Platform platform;
    private final FlagStore flags;
    private final Ledger ledger;
    private final Gaps gaps;

    public Copies(Platform platform, IndexCatalog catalog, FlagStore flags, Ledger ledger, Gaps gaps) {
        this.platform = platform;
        this.catalog = catalog;
        this.flags = flags;
        this.ledger = ledger;
        this.gaps = gaps;
        indices = new IndexCopies(platform, catalog);
        types = new DocumentTypes(platform.metadata(), catalog);
    }

    /** @param replaceable whether what is here may be dropped, if it copies an earlier index of that name */
    synchronized void define(List<Definition> definitions, Predicate<Ledger.Copy> replaceable) {
        var blueprints = new ArrayList<IndexCopies.Blueprint>();
        var adopted = new HashMap<String, Ledger.Copy>();
        for (Definition definition : definitions) {
            Topology.Remote remote = definition.index();
            checkOpenToCopies(remote.name(), remote.stream());
            Index here = catalog.index(remote.name()).orElse(null);
            Ledger.Copy known = here == null ? null : ledger.of(remote.name()).orElse(null);
            boolean outdated = known != null && !known.uuid().equals(remote.uuid());
            if (known != null && outdated && !replaceable.test(known)) {
                throw conflict("[" + remote.name()
                        + "] in ClickHouse copies an earlier index of that name; migrate --overwrite replaces it");
            }
            if (known == null || outdated) {
                adopted.put(remote.name(), Ledger.Copy.of(remote.uuid(), !outdated && here != null && hasLogs(here)));
            } else if (known.definition() >= remote.definition()) {
                continue;
            }
            blueprints.add(new IndexCopies.Blueprint(
                    remote.name(),
                    new JsonValue(definition.body(), ""),
                    definition.stream(),
                    remote.closed(),
                    outdated));
        }
        if (blueprints.isEmpty()) {
            return;
        }
        // Forgotten first, so that a crash cannot leave a new, empty index with an old one's verification.
        adopted.keySet().stream().filter(name -> ledger.of(name).isPresent()).forEach(ledger::remove);
        indices.define(blueprints);
        for (Definition definition : definitions) {
            String name = definition.index().name();
            types.nameType(name, definition.type());
            Optional.ofNullable(adopted.get(name)).ifPresent(copy -> ledger.put(name, copy));
            ledger.update(
                    List.of(name),
                    copy -> copy.withDefinition(
                            Math.max(copy.definition(), definition.index().definition())));
        }
    }

    private boolean hasLogs(Index index) {
        List<Namespace> namespace = List.of(index.namespace());
        platform.refresh(namespace);
        return platform.stats(namespace).values().stream().anyMatch(stats -> stats.logs() > 0);
    }

    synchronized void delete(String index) {
        indices.delete(index);
        ledger.remove(index);
        gaps.close(index, (_, _) -> true);
    }

    /** Returns the version held for each id that was not taken. */
    Map<String, Long> store(String index, List<LogCopy> logs) {
        require(index);
        return indices.store(
                index,
                logs.stream()
                        .map(log -> new IndexCopies.Log(
                                log.id(),
                                log.routing(),
                                log.source(),
                                log.over() == null
                                        ? new Precondition.NewerVersion(log.version(), false)
                                        : new Precondition.SwapVersion(log.over(), log.version())))
                        .toList());
    }

    void refresh(Collection<String> names) {
        platform.refresh(names.stream()
                .flatMap(name -> catalog.index(name).stream())
                .map(Index::namespace)
                .toList());
    }

    /** A verification proves that every write which had ended before it began is here. */
    void verified(String index, Progress end) {
        require(index);
        ledger.update(List.of(index), copy -> copy.asVerified(end));
        gaps.close(index, (_, gap) -> gap.due() < end.startedAt() && !gap.afterTasks());
    }

    Ledger.Copy require(String index) {
        checkOpenToCopies(
                index,
                catalog.index(index)
                        .orElseThrow(() -> IndexNames.notFound(index))
                        .dataStream());
        return ledger.of(index).orElseThrow(() -> conflict("[" + index + "] is not a copy"));
    }

    private void checkOpenToCopies(String index, @Nullable String stream) {
        if (flags.current().of(index, stream).onlyClickHouse()) {
            throw conflict(
                    "[" + index + "] is written to ClickHouse alone, so Elasticsearch's logs may be out of date");
        }
    }

    static RequestException conflict(String reason) {
        return new RequestException(409, "illegal_state_exception", reason);
    }
}
