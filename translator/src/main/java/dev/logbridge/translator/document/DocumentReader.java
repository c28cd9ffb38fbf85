package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.DocumentGet;
import dev.logbridge.dsl.search.SourceFilter;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.search.SourceWriter;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gets documents by id. Every acknowledged write is seen, refreshed or not. */
public final class DocumentReader {
    private sealed interface Lookup {}

    private record Located(DocumentGet get, Index index) implements Lookup {}

    private record Refused(DocumentGet get, RequestException failure) implements Lookup {}

    private final Platform platform;
    private final IndexCatalog catalog;

    public DocumentReader(Platform platform, IndexCatalog catalog) {
        this.platform = platform;
        this.catalog = catalog;
    }

    public Reply get(DocumentGet get, boolean refresh) {
        Located located = locate(get);
        return FetchedDocument.of(get, located.index(), read(located, refresh));
    }

    public Reply source(DocumentGet get, boolean refresh) {
        if (!get.source().enabled()) {
            throw RequestException.validation("fetching source can not be disabled");
        }
        Located located = locate(get);
        StoredLog log = read(located, refresh);
        byte[] source = FetchedDocument.of(get, located.index(), log).source();
        if (source == null) {
            throw new RequestException(
                    404,
                    "resource_not_found_exception",
                    (log == null ? "Document" : "Source") + " not found ["
                            + located.index().name() + "]/[_doc]/[" + get.id() + "]");
        }
        return (json, _) -> SourceWriter.of(SourceFilter.ALL).write(json, source);
    }

    public Reply multiGet(List<DocumentGet> gets, boolean refresh) {
        List<Lookup> lookups = gets.stream().map(this::tryLocate).toList();
        var ids = new HashMap<Namespace, Set<String>>();
        for (Lookup lookup : lookups) {
            if (lookup instanceof Located(DocumentGet get, Index index)) {
                ids.computeIfAbsent(index.namespace(), _ -> new HashSet<>()).add(get.id());
            }
        }
        if (refresh) {
            platform.refresh(ids.keySet());
        }
        var logs = new HashMap<Namespace, Map<String, StoredLog>>();
        ids.forEach((namespace, wanted) -> logs.put(namespace, platform.get(namespace, wanted)));
        List<Reply> documents =
                lookups.stream().map(lookup -> answer(lookup, logs)).toList();
        return (json, style) -> {
            json.writeStartObject();
            json.writeArrayFieldStart("docs");
            for (Reply document : documents) {
                document.writeTo(json, style);
            }
            json.writeEndArray();
            json.writeEndObject();
        };
    }

    private @Nullable StoredLog read(Located located, boolean refresh) {
        Namespace namespace = located.index().namespace();
        if (refresh) {
            platform.refresh(List.of(namespace));
        }
        String id = located.get().id();
        return platform.get(namespace, List.of(id)).get(id);
    }

    private Located locate(DocumentGet get) {
        Index index = catalog.single(get.index());
        Alias alias = index.aliases().get(get.index());
        Destination.routing(index, alias == null ? null : alias.indexRouting(), get.index(), get.id(), get.routing());
        return new Located(get, index);
    }

    private Lookup tryLocate(DocumentGet get) {
        try {
            return locate(get);
        } catch (RequestException e) {
            return new Refused(get, e);
        }
    }

    private static Reply answer(Lookup lookup, Map<Namespace, Map<String, StoredLog>> logs) {
        return switch (lookup) {
            case Refused(DocumentGet get, RequestException failure) -> failure(get, failure);
            case Located(DocumentGet get, Index index) -> {
                try {
                    yield FetchedDocument.of(
                            get,
                            index,
                            logs.getOrDefault(index.namespace(), Map.of()).get(get.id()));
                } catch (RequestException e) {
                    yield failure(get, e);
                }
            }
        };
    }

    private static Reply failure(DocumentGet get, RequestException failure) {
        return (json, style) -> {
            json.writeStartObject();
            WriteReplies.writeIdentity(
                    json, style, failure.details().getOrDefault("index", get.index()), get.type(), get.id());
            json.writeFieldName("error");
            Failures.writeWithRootCause(json, failure);
            json.writeEndObject();
        };
    }
}
