package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Platform;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.CatalogEdit;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.mapping.IndexSettings;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Describes, changes and deletes existing indices. */
public final class Indices {
    /** Deleting names indices, and never aliases. */
    public static final IndexOptions DELETION = new IndexOptions(false, true, true, true, false, false, true);

    private final Platform platform;
    private final IndexCatalog catalog;
    private final LifecyclePolicies policies;

    public Indices(Platform platform, IndexCatalog catalog, LifecyclePolicies policies) {
        this.platform = platform;
        this.catalog = catalog;
        this.policies = policies;
    }

    public static Reply describe(List<Index> indices, boolean flatSettings, boolean withDefaults) {
        return (json, _) -> {
            json.writeStartObject();
            for (Index index : indices) {
                json.writeObjectFieldStart(index.name());
                json.writeFieldName("aliases");
                Json.MAPPER.writeTree(json, AliasJson.toJson(index.aliases().values()));
                json.writeFieldName("mappings");
                index.mapping().writeTo(json);
                json.writeFieldName("settings");
                index.settings().writeTo(json, flatSettings);
                if (withDefaults) {
                    json.writeFieldName("defaults");
                    SettingRules.defaults(index.settings()).writeTo(json, flatSettings);
                }
                if (index.dataStream() != null) {
                    json.writeStringField("data_stream", index.dataStream());
                }
                json.writeEndObject();
            }
            json.writeEndObject();
        };
    }

    /** Indices as the cluster state describes them. */
    public static ObjectNode metadata(List<Index> indices, boolean flatSettings) {
        ObjectNode json = TreeReply.object();
        for (Index index : indices) {
            ObjectNode entry = json.putObject(index.name()).put("state", index.closed() ? "close" : "open");
            entry.set("settings", TreeReply.treeOf(index.settings(), flatSettings));
            entry.putObject("mappings").set("_doc", TreeReply.treeOf(index.mapping()::writeTo));
            index.aliases().keySet().forEach(entry.putArray("aliases")::add);
        }
        return json;
    }

    public static Reply settings(List<Index> indices, List<String> names, boolean flat, boolean withDefaults) {
        Predicate<String> wanted = key ->
                names.isEmpty() || names.stream().anyMatch(name -> name.equals("_all") || Wildcards.matches(name, key));
        ObjectNode json = TreeReply.object();
        for (Index index : indices) {
            IndexSettings settings = index.settings().filter(wanted);
            if (!settings.keys().isEmpty() || withDefaults) {
                json.putObject(index.name()).set("settings", TreeReply.treeOf(settings, flat));
            }
            if (withDefaults) {
                IndexSettings defaults = SettingRules.defaults(index.settings()).filter(wanted);
                json.withObjectProperty(index.name()).set("defaults", TreeReply.treeOf(defaults, flat));
            }
        }
        return new TreeReply(json);
    }

    public void delete(String expression, IndexOptions options) {
        catalog.change(edit -> catalog.indices(expression, options).forEach(index -> delete(edit, index)));
    }

    static void delete(CatalogEdit edit, Index index) {
        IndexBlocks.checkRemovable(index);
        edit.delete(index.name());
    }

    public void updateSettings(String expression, IndexOptions options, JsonValue json, boolean preserveExisting) {
        JsonValue body = json.object().get("settings").orElse(json);
        if (body.node().isEmpty()) {
            throw RequestException.validation("no settings to update");
        }
        updateSettings(expression, options, SettingRules.validated(IndexSettings.parse(body)), preserveExisting);
    }

    public Reply removePolicy(String expression) {
        ObjectNode reset = TreeReply.object().putNull(LifecyclePolicies.SETTING);
        updateSettings(expression, IndexOptions.MANAGE, new JsonValue(reset, ""), false);
        ObjectNode json = TreeReply.object().put("has_failures", false);
        json.putArray("failed_indexes");
        return new TreeReply(json);
    }

    public Reply addBlock(String expression, IndexOptions options, String block) {
        if (!List.of("write", "read", "read_only", "metadata").contains(block)) {
            throw RequestException.illegalArgument("No block found with name " + block);
        }
        updateSettings(
                expression,
                options,
                SettingRules.validated(IndexSettings.EMPTY.with("index.blocks." + block, "true")),
                false);
        ObjectNode json = TreeReply.acknowledgedByShards();
        ArrayNode blocked = json.putArray("indices");
        catalog.indices(expression, options)
                .forEach(index -> blocked.addObject().put("name", index.name()).put("blocked", true));
        return new TreeReply(json);
    }

    public Reply setClosed(String expression, IndexOptions options, boolean closed) {
        ObjectNode json = TreeReply.acknowledgedByShards();
        List<Index> indices = catalog.indices(expression, options);
        catalog.change(edit -> indices.forEach(index -> edit.setClosed(index.name(), closed)));
        if (closed) {
            ObjectNode changed = json.putObject("indices");
            indices.stream()
                    .filter(index -> !index.closed())
                    .forEach(index -> changed.putObject(index.name()).put("closed", true));
        }
        return new TreeReply(json);
    }

    public Reply refresh(List<Index> indices) {
        platform.refresh(indices.stream().map(Index::namespace).toList());
        return new TreeReply(shards(indices));
    }

    /** ClickHouse merges by itself. What is left to force is the removal of deleted and expired logs. */
    public Reply forceMerge(List<Index> indices) {
        Reply reply = refresh(indices);
        if (!indices.isEmpty()) {
            platform.purge();
        }
        return reply;
    }

    /** The reply of a call that went to every shard. The counts are those that the settings ask for on one node. */
    public static ObjectNode shards(List<Index> indices) {
        ObjectNode json = TreeReply.object();
        json.putObject("_shards")
                .put(
                        "total",
                        indices.stream()
                                .map(Index::settings)
                                .mapToLong(s -> (long) SettingRules.shards(s) * SettingRules.copies(s))
                                .sum())
                .put(
                        "successful",
                        indices.stream()
                                .map(Index::settings)
                                .mapToLong(SettingRules::shards)
                                .sum())
                .put("failed", 0);
        return json;
    }

    private void updateSettings(
            String expression, IndexOptions options, IndexSettings changes, boolean preserveExisting) {
        var governed = new ArrayList<String>();
        catalog.change(edit -> {
            for (Index index : catalog.indices(expression, options)) {
                SettingRules.checkUpdatable(changes, index);
                IndexSettings old = index.settings();
                IndexSettings merged = old.merge(
                        preserveExisting ? changes.filter(key -> old.get(key).isEmpty()) : changes);
                edit.setSettings(index.name(), SettingRules.expanded(merged));
                if (!old.get(LifecyclePolicies.SETTING).equals(merged.get(LifecyclePolicies.SETTING))) {
                    governed.add(index.name());
                }
            }
        });
        governed.forEach(name -> catalog.index(name).ifPresent(policies::enforce));
    }
}
