package dev.logbridge.translator.admin;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.platform.write.Precondition;
import dev.logbridge.platform.write.Source;
import dev.logbridge.platform.write.WriteBatch;
import dev.logbridge.platform.write.WriteResult;
import dev.logbridge.translator.index.CatalogEdit;
import dev.logbridge.translator.index.DataStream;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexNames;
import dev.logbridge.translator.mapping.IndexSettings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keeps indices that copy those of another server. Logs arrive as that server stored them, so no pipeline runs. */
public final class IndexCopies {
    /** The settings that decide answers, or that later writes need. The rest describe the other server's machines. */
    private static final Pattern KEPT = Pattern.compile("index\\.(analysis\\..*|mapping\\..*|max_.*|query\\..*"
            + "|query_string\\..*|highlight\\..*|hidden|default_pipeline|final_pipeline|blocks\\.(write|read_only)"
            + "|number_of_shards|number_of_replicas|refresh_interval|creation_date|provided_name)");

    /**
     * @param body as {@code GET /INDEX} gives it, without a type
     * @param stream with all of its indices on the other server
     * @param anew drops what is here under this name
     */
    public record Blueprint(
            String name, JsonValue body, @Nullable DataStream stream, boolean closed, boolean anew) {}

    /** @param source null for a log that is deleted */
    public record Log(String id, String routing, @Nullable Source source, Precondition precondition) {}

    private final Platform platform;
    private final IndexCatalog catalog;

    public IndexCopies(Platform platform, IndexCatalog catalog) {
        this.platform = platform;
        this.catalog = catalog;
    }

    /** All at once, because a write alias leaves one index as it comes to another. */
    public void define(List<Blueprint> blueprints) {
        catalog.change(edit -> {
            blueprints.forEach(blueprint -> define(blueprint, edit));
            blueprints.stream().map(Blueprint::stream).filter(Objects::nonNull).forEach(stream -> keep(stream, edit));
        });
    }

    private static void define(Blueprint blueprint, CatalogEdit edit) {
        String name = blueprint.name();
        JsonObject body = blueprint.body().object();
        IndexSettings settings = IndexSettings.parse(body.require("settings")).filter(KEPT.asMatchPredicate());
        JsonValue mappings = body.require("mappings");
        if (!mappings.node().at("/_source/enabled").asBoolean(true)) {
            throw RequestException.unsupported("copying an index that keeps no [_source]");
        }
        if (blueprint.anew() && edit.index(name).isPresent()) {
            edit.delete(name);
        }
        Index existing = edit.index(name).orElse(null);
        if (existing == null) {
            edit.create(name, settings, List.of(mappings));
        } else {
            edit.setSettings(
                    name,
                    existing.settings().filter(KEPT.asMatchPredicate().negate()).merge(settings));
            edit.putMapping(name, mappings);
            existing.aliases().keySet().forEach(alias -> edit.removeAlias(name, alias));
        }
        body.require("aliases")
                .object()
                .rest()
                .forEach((alias, options) -> edit.putAlias(name, AliasJson.parse(alias, options.object())));
        edit.setClosed(name, blueprint.closed());
    }

    public void delete(String name) {
        catalog.change(edit -> edit.index(name).ifPresent(index -> {
            edit.delete(name);
            Optional.ofNullable(index.dataStream()).flatMap(edit::dataStream).ifPresent(stream -> keep(stream, edit));
        }));
    }

    /** Stores a data stream with those of its indices that are here. */
    private static void keep(DataStream stream, CatalogEdit edit) {
        List<String> here = stream.indices().stream().filter(edit::exists).toList();
        if (here.isEmpty()) {
            edit.removeDataStream(stream.name());
        } else {
            edit.putDataStream(new DataStream(stream.name(), stream.timestampField(), here, stream.generation()));
        }
    }

    /** Returns, for each log whose precondition failed, the version that its id has here, or -1 for none. */
    public Map<String, Long> store(String name, List<Log> logs) {
        Index index = catalog.index(name).orElseThrow(() -> IndexNames.notFound(name));
        long bytes = logs.stream()
                .mapToLong(log -> log.source() == null ? 0 : log.source().length())
                .sum();
        try (WriteBatch batch = platform.newBatch(bytes)) {
            Indexer indexer = catalog.indexer(index);
            for (Log log : logs) {
                if (log.source() == null) {
                    batch.delete(index.namespace(), log.id(), log.precondition());
                    continue;
                }
                try {
                    batch.put(index.namespace(), log.id(), log.routing(), log.precondition(), log.source(), indexer);
                } catch (RequestException e) {
                    throw RequestException.illegalArgument(
                            "cannot store the log [" + log.id() + "] of [" + name + "]: " + e.reason());
                }
            }
            catalog.saveMappings();
            var held = new HashMap<String, Long>();
            for (WriteResult result : logs.isEmpty() ? List.<WriteResult>of() : batch.commit()) {
                if (result.outcome() == WriteResult.Outcome.CONFLICT) {
                    held.put(result.id(), result.version());
                }
            }
            return held;
        }
    }
}
