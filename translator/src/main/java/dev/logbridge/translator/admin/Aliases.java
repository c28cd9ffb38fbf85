package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.index.CatalogEdit;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;

/** Changes and lists aliases. */
public final class Aliases {
    /** Alias actions name indices, and never other aliases. */
    private static final IndexOptions INDICES_ONLY = new IndexOptions(false, false, true, true, false, false, true);

    private final IndexCatalog catalog;

    public Aliases(IndexCatalog catalog) {
        this.catalog = catalog;
    }

    /** Applies all of the actions or none. */
    public void update(JsonValue json) {
        JsonObject body = json.object();
        // Indices go first, so that an alias can take the name of one.
        List<Map.Entry<String, JsonValue>> actions =
                body.get("actions").map(JsonValue::array).orElse(List.of()).stream()
                        .flatMap(action -> action.object().rest().entrySet().stream())
                        .sorted(Comparator.comparing(action -> !action.getKey().equals("remove_index")))
                        .toList();
        body.finish();
        if (actions.isEmpty()) {
            throw RequestException.illegalArgument("No action specified");
        }
        catalog.change(edit -> {
            var change = new Change(edit);
            actions.forEach(
                    action -> change.apply(action.getKey(), action.getValue().object()));
            change.finish();
        });
    }

    /** The body may name the index and the alias in place of the URL. */
    public void put(Optional<String> indices, Optional<String> name, JsonValue json) {
        ObjectNode options = json.object().value().node().deepCopy();
        indices.ifPresent(value -> options.putIfAbsent("index", options.textNode(value)));
        name.ifPresent(value -> options.putIfAbsent("alias", options.textNode(value)));
        applyOne("add", options);
    }

    public void delete(String indices, List<String> names) {
        ObjectNode options = TreeReply.object().put("index", indices);
        names.forEach(options.putArray("aliases")::add);
        applyOne("remove", options);
    }

    /** Names that match nothing make the status 404, and the rest are still listed. */
    public Reply get(List<Index> indices, List<String> names) {
        ObjectNode found = TreeReply.object();
        var missing = new TreeSet<>(requiredNames(names));
        for (Index index : indices) {
            List<Alias> aliases = matching(index, names);
            aliases.forEach(alias -> missing.remove(alias.name()));
            if (!aliases.isEmpty() || (names.isEmpty() && index.dataStream() == null)) {
                found.putObject(index.name()).set("aliases", AliasJson.toJson(aliases));
            }
        }
        if (missing.isEmpty()) {
            return new TreeReply(found);
        }
        ObjectNode json = TreeReply.object()
                .put("error", (missing.size() == 1 ? "alias [" : "aliases [") + String.join(",", missing) + "] missing")
                .put("status", 404);
        return new StatusReply(404, new TreeReply(json.setAll(found)));
    }

    /** From the first wildcard on, a name that starts with a dash takes aliases away. */
    public static List<Alias> matching(Index index, List<String> names) {
        return index.aliases().values().stream()
                .filter(alias -> selects(names, alias.name()))
                .toList();
    }

    private static boolean selects(List<String> names, String alias) {
        boolean selected = names.isEmpty();
        boolean wildcardSeen = false;
        for (String name : names) {
            wildcardSeen |= isWildcard(name);
            boolean excludes = wildcardSeen && name.startsWith("-");
            if (name.equals("_all") || Wildcards.matches(excludes ? name.substring(1) : name, alias)) {
                selected = !excludes;
            }
        }
        return selected;
    }

    private static List<String> requiredNames(List<String> names) {
        List<String> beforeWildcards =
                names.stream().takeWhile(name -> !isWildcard(name)).toList();
        return names.stream()
                .filter(name -> !isWildcard(name) && (!name.startsWith("-") || beforeWildcards.contains(name)))
                .filter(name -> selects(names, name))
                .toList();
    }

    private static boolean isWildcard(String name) {
        return name.equals("_all") || Wildcards.isPattern(name);
    }

    private void applyOne(String action, ObjectNode options) {
        ObjectNode body = TreeReply.object();
        body.putArray("actions").addObject().set(action, options);
        update(new JsonValue(body, ""));
    }

    /** The actions of one request. It fails if all that they ask is to remove aliases that do not exist. */
    private final class Change {
        private final CatalogEdit edit;
        private final List<String> asked = new ArrayList<>();
        private boolean effective;

        Change(CatalogEdit edit) {
            this.edit = edit;
        }

        void apply(String action, JsonObject options) {
            List<Index> indices = catalog.indices(String.join(",", names(options, "index", "indices")), INDICES_ONLY);
            switch (action) {
                case "add" -> add(indices, options);
                case "remove" -> remove(indices, options);
                case "remove_index" -> {
                    options.finish();
                    indices.forEach(index -> Indices.delete(edit, index));
                    effective = true;
                }
                default -> throw options.value().invalid("unknown alias action [" + action + "]");
            }
        }

        void finish() {
            if (!effective) {
                throw notFound(asked);
            }
        }

        private void add(List<Index> indices, JsonObject options) {
            for (String name : names(options, "alias", "aliases")) {
                Alias alias = AliasJson.parse(catalog.resolveDateMath(name), options);
                Clearance.current().require(Right.ADMIN, alias.name());
                for (Index index : indices) {
                    if (index.dataStream() != null) {
                        throw RequestException.illegalArgument(
                                "The provided expressions match a backing index belonging to " + "data stream ["
                                        + index.dataStream()
                                        + "]. Data streams and their backing indices don't support aliases.");
                    }
                    edit.putAlias(index.name(), alias);
                    effective = true;
                }
            }
        }

        private void remove(List<Index> indices, JsonObject options) {
            List<String> names = names(options, "alias", "aliases");
            boolean mustExist = options.bool("must_exist", false);
            options.finish();
            asked.addAll(names);
            boolean removed = false;
            for (Index index : indices) {
                for (Alias alias : edit.index(index.name())
                        .map(current -> matching(current, names))
                        .orElse(List.of())) {
                    edit.removeAlias(index.name(), alias.name());
                    removed = true;
                }
            }
            if (mustExist && !removed) {
                throw notFound(names);
            }
            effective |= removed;
        }

        private static List<String> names(JsonObject options, String one, String many) {
            List<String> names = options.get(one)
                    .or(() -> options.get(many))
                    .map(JsonValue::texts)
                    .orElse(List.of());
            if (names.isEmpty() || names.contains("")) {
                throw RequestException.illegalArgument("One of [" + one + "] or [" + many + "] is required");
            }
            return names;
        }

        private static RequestException notFound(List<String> names) {
            return new RequestException(404, "aliases_not_found_exception", "aliases " + names + " missing")
                    .with("resource.type", "aliases")
                    .with("resource.id", String.join(",", names));
        }
    }
}
