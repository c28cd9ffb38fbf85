package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Metadata;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.DataStream;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored templates, and what they make of a new index. Changes are serialised, because each checks the others. */
public final class Templates {
    public enum Kind {
        LEGACY("index_template"),
        COMPOSABLE("index_template"),
        COMPONENT("component_template");

        private final String label;

        Kind(String label) {
            this.label = label;
        }
    }

    /** A line of {@code _cat/templates}. */
    public record Summary(
            String name,
            List<String> patterns,
            @Nullable Long rank,
            @Nullable Long version,
            @Nullable List<String> components) {}

    private final IndexCatalog catalog;
    private final Shelf<IndexTemplate> legacy;
    private final Shelf<IndexTemplate> composable;
    private final Shelf<IndexTemplate> components;

    public Templates(Metadata metadata, IndexCatalog catalog) {
        this.catalog = catalog;
        legacy = new Shelf<>(metadata, "legacy_template", IndexTemplate::legacy);
        composable = new Shelf<>(metadata, "index_template", IndexTemplate::composable);
        components = new Shelf<>(metadata, "component_template", IndexTemplate::component);
    }

    public synchronized void put(Kind kind, String name, JsonValue body, boolean onlyCreate) {
        if (name.startsWith("_")
                || !name.equals(name.toLowerCase(Locale.ROOT))
                || name.chars().anyMatch(c -> " ,#*".indexOf(c) >= 0)) {
            throw invalid(
                    name,
                    "Validation Failed: 1: name must be lower cased, must not start with '_' and must not "
                            + "contain a space, ',', '#' or '*';");
        }
        if (onlyCreate && shelf(kind).get(name).isPresent()) {
            String label = kind == Kind.LEGACY ? kind.label : kind.label.replace('_', ' ');
            throw RequestException.illegalArgument(label + " [" + name + "] already exists");
        }
        switch (kind) {
            case LEGACY -> IndexTemplate.legacy(name, body).definition().mapping();
            case COMPONENT -> IndexTemplate.component(name, body).definition().mapping();
            case COMPOSABLE -> check(IndexTemplate.composable(name, body));
        }
        shelf(kind).put(name, body);
    }

    public synchronized void delete(Kind kind, String pattern) {
        List<String> names = shelf(kind).names(List.of(pattern));
        if (names.isEmpty() && !pattern.equals("*")) {
            throw new RequestException(
                    404, "index_template_missing_exception", "index_template [" + pattern + "] missing");
        }
        List<String> users = switch (kind) {
            case LEGACY -> List.of();
            case COMPONENT ->
                composable.all().stream()
                        .filter(template -> !Collections.disjoint(template.components(), names))
                        .map(IndexTemplate::name)
                        .toList();
            case COMPOSABLE ->
                catalog.dataStreams().stream()
                        .map(DataStream::name)
                        .filter(stream ->
                                nameFor(stream).filter(names::contains).isPresent())
                        .toList();
        };
        if (!users.isEmpty()) {
            throw RequestException.illegalArgument(
                    kind.label.replace('_', ' ') + "s " + names + " cannot be removed as they are still in use by "
                            + (kind == Kind.COMPONENT ? "index templates " : "data streams ") + users);
        }
        shelf(kind).remove(names);
    }

    public Reply get(Kind kind, List<String> patterns, boolean flatSettings) {
        List<IndexTemplate> found = shelf(kind).matching(patterns);
        ObjectNode json = TreeReply.object();
        if (kind == Kind.LEGACY) {
            found.forEach(template -> json.set(template.name(), template.toLegacyJson(flatSettings)));
        } else if (found.isEmpty() && patterns.size() == 1 && !Wildcards.isPattern(patterns.getFirst())) {
            throw new RequestException(
                    404,
                    "resource_not_found_exception",
                    kind.label.replace('_', ' ') + " matching [" + patterns.getFirst() + "] not found");
        } else {
            ArrayNode list = json.putArray(kind.label + "s");
            found.forEach(template ->
                    list.addObject().put("name", template.name()).set(kind.label, template.toJson(flatSettings)));
        }
        return new StatusReply(found.isEmpty() && !patterns.isEmpty() ? 404 : 200, new TreeReply(json));
    }

    public List<Summary> summaries(List<String> patterns) {
        return Stream.concat(
                        legacy.matching(patterns).stream().map(template -> summary(template, null)),
                        composable.matching(patterns).stream()
                                .map(template -> summary(template, template.components())))
                .toList();
    }

    /** What an index of this name would be given. */
    public Reply simulate(String index) {
        ObjectNode json = TreeReply.object();
        winner(index, false).ifPresent(winner -> {
            IndexDefinition definition = composed(winner);
            ObjectNode template = json.putObject("template");
            template.set("settings", TreeReply.treeOf(definition.settings(), false));
            if (!definition.mappings().isEmpty()) {
                template.set("mappings", TreeReply.treeOf(definition.mapping()::writeTo));
            }
            template.set("aliases", AliasJson.toJson(definition.aliases().values()));
            ArrayNode overlapping = json.putArray("overlapping");
            Stream.concat(legacy.all().stream(), composable.all().stream())
                    .filter(other -> !other.equals(winner) && other.overlaps(winner))
                    .forEach(other -> other.patterns()
                            .forEach(overlapping
                                    .addObject()
                                    .put("name", other.name())
                                    .putArray("index_patterns")::add));
        });
        return new TreeReply(json);
    }

    /** The composable template of the highest priority, or else every legacy template in order. */
    IndexDefinition definitionFor(String index, boolean hidden) {
        return winner(index, hidden)
                .map(this::composed)
                .orElseGet(() -> legacy.all().stream()
                        .filter(template -> template.appliesTo(index, hidden))
                        .sorted(Comparator.comparingLong(IndexTemplate::precedence))
                        .map(IndexTemplate::definition)
                        .reduce(IndexDefinition.EMPTY, IndexDefinition::overriddenBy));
    }

    boolean makesDataStream(String name) {
        return winner(name, false).filter(IndexTemplate::dataStream).isPresent();
    }

    Optional<String> nameFor(String index) {
        return winner(index, false).map(IndexTemplate::name);
    }

    private Optional<IndexTemplate> winner(String index, boolean hidden) {
        return composable.all().stream()
                .filter(template -> template.appliesTo(index, hidden))
                .max(Comparator.comparingLong(IndexTemplate::precedence));
    }

    private IndexDefinition composed(IndexTemplate template) {
        return template.components().stream()
                .map(name -> components
                        .get(name)
                        .orElseThrow(() -> invalid(
                                template.name(),
                                "index template [" + template.name() + "] specifies component templates [" + name
                                        + "] that do not exist")))
                .map(IndexTemplate::definition)
                .reduce(IndexDefinition.EMPTY, IndexDefinition::overriddenBy)
                .overriddenBy(template.definition());
    }

    private void check(IndexTemplate template) {
        if (template.patterns().isEmpty()) {
            throw RequestException.validation("index patterns are missing");
        }
        IndexDefinition definition = composed(template);
        definition.mapping();
        if (template.dataStream() && !definition.aliases().isEmpty()) {
            throw RequestException.unsupported("aliases in the template of a data stream");
        }
        for (IndexTemplate other : composable.all()) {
            if (!other.name().equals(template.name())
                    && other.precedence() == template.precedence()
                    && other.overlaps(template)) {
                throw RequestException.illegalArgument("index template [" + template.name() + "] has index patterns "
                        + template.patterns() + " matching patterns from existing templates [" + other.name()
                        + "] with patterns (" + other.name() + " => " + other.patterns()
                        + ") that have the same priority ["
                        + template.precedence() + "], multiple index templates may not match during index creation, "
                        + "please use a different priority");
            }
        }
    }

    private Shelf<IndexTemplate> shelf(Kind kind) {
        return switch (kind) {
            case LEGACY -> legacy;
            case COMPOSABLE -> composable;
            case COMPONENT -> components;
        };
    }

    private static Summary summary(IndexTemplate template, @Nullable List<String> components) {
        return new Summary(template.name(), template.patterns(), template.rank(), template.version(), components);
    }

    private static RequestException invalid(String name, String cause) {
        return new RequestException(
                400,
                "invalid_index_template_exception",
                "index_template [" + name + "] invalid, cause [" + cause + "]");
    }
}
