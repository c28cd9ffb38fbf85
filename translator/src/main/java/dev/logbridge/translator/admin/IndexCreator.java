package dev.logbridge.translator.admin;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.index.CatalogEdit;
import dev.logbridge.translator.index.DataStream;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexNames;
import dev.logbridge.translator.mapping.IndexSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Creates indices and data streams from their templates, on request or on the first write. */
public final class IndexCreator {
    static final String TIMESTAMP_FIELD = "@timestamp";

    private static final IndexDefinition BACKING_INDEX = new IndexDefinition(
            IndexSettings.EMPTY.with("index.hidden", "true"),
            List.of(TreeReply.parse("{\"properties\": {\"" + TIMESTAMP_FIELD + "\": {\"type\": \"date\"}}}")),
            new TreeMap<>());

    /** Elasticsearch ships templates for these names, and the OpenTelemetry exporter counts on them. */
    private static final Pattern STANDARD_NAME = Pattern.compile("(logs|metrics|traces)-[^-]+-.+");

    private static final IndexDefinition STANDARD_STREAM =
            new IndexDefinition(IndexSettings.EMPTY, List.of(TreeReply.parse("""
                    {"date_detection": false, "dynamic_templates": [
                      {"message": {"path_match": "message", "match_mapping_type": "string", "mapping": {"type": "text"}}},
                      {"body": {"path_match": "body.text", "match_mapping_type": "string", "mapping": {"type": "text"}}},
                      {"strings": {"match_mapping_type": "string", "mapping": {"type": "keyword", "ignore_above": 1024}}}]}
                    """)), new TreeMap<>());

    private final IndexCatalog catalog;
    private final Templates templates;
    private final LifecyclePolicies policies;

    public IndexCreator(IndexCatalog catalog, Templates templates, LifecyclePolicies policies) {
        this.catalog = catalog;
        this.templates = templates;
        this.policies = policies;
    }

    public Reply create(String expression, JsonValue json) {
        JsonObject body = json.object();
        IndexDefinition requested = IndexDefinition.parse(body);
        body.rest().keySet().stream().findFirst().ifPresent(key -> {
            throw new RequestException(400, "parse_exception", "unknown key [" + key + "] for create index");
        });
        String name = catalog.resolveDateMath(expression);
        authorize(name, requested);
        change(edit -> addIndex(edit, name, expression, requested));
        return new TreeReply(TreeReply.acknowledgedByShards().put("index", name));
    }

    /** Every name that a caller takes must be theirs to take. */
    void authorize(String name, IndexDefinition requested) {
        Clearance clearance = Clearance.current();
        clearance.require(Right.ADMIN, name);
        for (String alias : requested.aliases().keySet()) {
            clearance.require(Right.ADMIN, catalog.resolveDateMath(alias.replace("{index}", name)));
        }
    }

    public void createDataStream(String name) {
        Clearance.current().require(Right.ADMIN, name);
        change(edit -> {
            if (edit.exists(name)) {
                throw new RequestException(
                        400, "resource_already_exists_exception", "data_stream [" + name + "] already exists");
            }
            return addDataStream(edit, name);
        });
    }

    /** Whether the name is a data stream, which it becomes if it is free and can be one. */
    public boolean ensureDataStream(String name) {
        Clearance.current().require(Right.WRITE, name);
        if (!catalog.exists(name) && canBeDataStream(name)) {
            change(edit -> edit.exists(name) ? name : addDataStream(edit, name));
        }
        return catalog.dataStream(name).isPresent();
    }

    private boolean canBeDataStream(String name) {
        return templates.makesDataStream(name) || STANDARD_NAME.matcher(name).matches();
    }

    /** The index that takes writes to this name. It is created if the name is free. */
    public Index writeIndex(String name) {
        return catalog.writeIndex(name).orElseGet(() -> {
            change(edit -> {
                if (edit.exists(name)) {
                    return name;
                }
                return templates.makesDataStream(name)
                        ? addDataStream(edit, name)
                        : addIndex(edit, name, name, IndexDefinition.EMPTY);
            });
            return catalog.writeIndex(name).orElseThrow(() -> IndexNames.notFound(name));
        });
    }

    /** The settings of the index that takes, or would take, writes to this name. */
    public IndexSettings settingsForWrites(String name) {
        return catalog.writeIndex(name)
                .map(Index::settings)
                .orElseGet(() -> templates.definitionFor(name, false).settings());
    }

    /** Makes an edit that returns the name of a new index, and then puts that index under its retention policy. */
    void change(Function<CatalogEdit, String> creation) {
        var created = new ArrayList<String>();
        catalog.change(edit -> created.add(creation.apply(edit)));
        created.forEach(
                name -> catalog.index(name).filter(LifecyclePolicies::isManaged).ifPresent(policies::enforce));
    }

    String addIndex(CatalogEdit edit, String name, String providedName, IndexDefinition requested) {
        if (!edit.exists(name) && templates.makesDataStream(name)) {
            throw RequestException.illegalArgument("cannot create index with name [" + name + "], because it matches "
                    + "with a template that creates data streams only, use create data stream api instead");
        }
        boolean hidden = requested.settings().bool("index.hidden", false);
        IndexDefinition definition = templates.definitionFor(name, hidden).overriddenBy(requested);
        edit.create(
                name,
                SettingRules.expanded(definition.settings()).with("index.provided_name", providedName),
                definition.mappings());
        for (Alias alias : definition.aliases().values()) {
            String aliasName = catalog.resolveDateMath(alias.name().replace("{index}", name));
            edit.putAlias(name, AliasJson.renamed(alias, aliasName, alias.writeIndex()));
        }
        return name;
    }

    String addBackingIndex(CatalogEdit edit, String stream, List<String> older, long generation) {
        if (!canBeDataStream(stream)) {
            throw RequestException.illegalArgument("no matching index template found for data stream [" + stream + "]");
        }
        String name = backingIndex(stream, generation);
        IndexDefinition base =
                templates.makesDataStream(stream) ? BACKING_INDEX : BACKING_INDEX.overriddenBy(STANDARD_STREAM);
        IndexDefinition definition = base.overriddenBy(templates.definitionFor(stream, false));
        edit.create(name, SettingRules.expanded(definition.settings()), definition.mappings());
        List<String> indices = Stream.concat(older.stream(), Stream.of(name)).toList();
        edit.putDataStream(new DataStream(stream, TIMESTAMP_FIELD, indices, generation));
        return name;
    }

    static String backingIndex(String stream, long generation) {
        return String.format(Locale.ROOT, ".ds-%s-%06d", stream, generation);
    }

    private String addDataStream(CatalogEdit edit, String name) {
        IndexNames.validateIndex(name);
        if (name.startsWith(".ds-")) {
            throw RequestException.illegalArgument("data_stream [" + name + "] must not start with '.ds-'");
        }
        return addBackingIndex(edit, name, List.of(), 1);
    }
}
