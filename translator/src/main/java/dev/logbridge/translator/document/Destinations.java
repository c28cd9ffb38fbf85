package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.platform.Namespace;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.admin.IndexCreator;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexNames;
import dev.logbridge.translator.ingest.IndexPipelines;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Resolves each name in a request once, creating the indices that do not exist yet. */
final class Destinations {
    private final IndexCatalog catalog;
    private final IndexCreator creator;
    private final Map<String, Destination> resolved = new HashMap<>();
    private final Map<String, RequestException> refused = new HashMap<>();
    private final Map<String, IndexPipelines> pipelines = new HashMap<>();
    private final Map<String, Boolean> streams = new HashMap<>();
    private boolean hadPipelines;

    Destinations(IndexCatalog catalog, IndexCreator creator) {
        this.catalog = catalog;
        this.creator = creator;
    }

    Destination of(WriteAction action) {
        String name = action.index();
        Destination known = resolved.get(name);
        if (known == null) {
            Clearance.current().caller().admitWrite(name);
        }
        if (action.requirements().alias() && catalog.aliased(name).isEmpty()) {
            throw unmet(name, "require_alias", "an alias");
        }
        if (action.requirements().dataStream() && !streams.computeIfAbsent(name, creator::ensureDataStream)) {
            throw unmet(name, "require_data_stream", "a data stream");
        }
        if (known != null) {
            return known;
        }
        RequestException refusal = refused.get(name);
        if (refusal != null) {
            throw refusal;
        }
        String plain = catalog.resolveDateMath(name);
        if (onlyRemoves(action) && catalog.writeIndex(plain).isEmpty()) {
            throw IndexNames.notFound(plain);
        }
        try {
            Destination destination = Destination.of(plain, creator.writeIndex(plain), catalog);
            resolved.put(name, destination);
            return destination;
        } catch (RequestException e) {
            refused.put(name, e);
            throw e;
        }
    }

    private static RequestException unmet(String name, String flag, String kind) {
        return new RequestException(
                        404,
                        "index_not_found_exception",
                        "no such index [%s] and [%s] request flag is [true] and [%s] is not %s"
                                .formatted(name, flag, name, kind))
                .with("index_uuid", "_na_")
                .with("index", name);
    }

    boolean needsPipelines(WriteAction action) {
        boolean needed = pipelinesOf(action.index()).applyTo(action);
        hadPipelines |= needed;
        return needed;
    }

    boolean hadPipelines() {
        return hadPipelines;
    }

    /** Creates nothing: a pipeline may drop the document or send it elsewhere. */
    IndexPipelines pipelinesOf(String name) {
        IndexPipelines known = pipelines.get(name);
        if (known == null) {
            known = IndexPipelines.of(creator.settingsForWrites(catalog.resolveDateMath(name)));
            pipelines.put(name, known);
        }
        return known;
    }

    Set<Namespace> namespaces() {
        return resolved.values().stream()
                .map(destination -> destination.index().namespace())
                .collect(Collectors.toSet());
    }

    /** A delete with the writer's own version must be remembered, and so needs an index. */
    private static boolean onlyRemoves(WriteAction action) {
        return action.kind() == WriteKind.DELETE && !(action.condition() instanceof WriteCondition.ExternalVersion);
    }
}
