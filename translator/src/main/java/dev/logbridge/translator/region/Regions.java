package dev.logbridge.translator.region;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.View;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.fields.ResolvedNames;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.index.ResolvedIndex;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.IndexSettings;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.mapping.StoredMappings;
import dev.logbridge.translator.mapping.Wildcards;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Opens the indices of an expression wherever they are, and decides what it means when a region is down. */
public final class Regions {
    private static final long CACHED_MAPPING_CHARACTERS = 8 << 20;
    private static final String NO_INDEX = "*,-*";

    private final IndexCatalog catalog;
    private final List<Region> regions;
    private final Cache<MappingKey, Mapping> mappings = Caffeine.newBuilder()
            .maximumWeight(CACHED_MAPPING_CHARACTERS)
            .<MappingKey, Mapping>weigher((key, _) -> key.stored().length())
            .build();

    /** Whether an answer may lack a region that is down. */
    public enum Partial {
        NEVER,
        AS_CONFIGURED,
        ALLOWED
    }

    private record MappingKey(String stored, IndexSettings settings) {}

    public Regions(IndexCatalog catalog, List<Region> regions) {
        this.catalog = catalog;
        this.regions = List.copyOf(regions);
    }

    public boolean areNamedIn(String expression) {
        return mayBeNamedIn(expression)
                && !RegionExpression.parse(expression, regions).remote().isEmpty();
    }

    private boolean mayBeNamedIn(String expression) {
        return !regions.isEmpty() && expression.contains(":");
    }

    /** With every region that is named, or not at all. The caller closes it. */
    public Targets open(String expression, IndexOptions options) {
        if (!mayBeNamedIn(expression)) {
            return catalog.open(expression, options);
        }
        RegionExpression parsed = RegionExpression.parse(expression, regions);
        return open(
                parsed, parsed.remote().keySet().stream().map(Conversation::new).toList(), options);
    }

    /** If a region that may be left out fails half-way, the work starts again without it, so no part of an answer has more than another. */
    public <T> T read(String expression, IndexOptions options, Partial partial, BiFunction<Targets, Reach, T> work) {
        if (!mayBeNamedIn(expression)) {
            try (Targets targets = catalog.open(expression, options)) {
                return work.apply(targets, Reach.LOCAL);
            }
        }
        RegionExpression parsed = RegionExpression.parse(expression, regions);
        int total = parsed.remote().isEmpty()
                ? 0
                : parsed.remote().size() + (parsed.local().isEmpty() ? 0 : 1);
        var missing = new ArrayList<Reach.Missing>();
        var asked = new ArrayList<>(
                parsed.remote().keySet().stream().map(Conversation::new).toList());
        while (true) {
            try (Targets targets = open(parsed, asked, options)) {
                return work.apply(targets, new Reach(total, List.copyOf(missing)));
            } catch (RuntimeException e) {
                List<Conversation> down =
                        asked.stream().filter(each -> each.outage().isPresent()).toList();
                if (down.isEmpty()) {
                    throw e;
                }
                down.forEach(each -> missing.add(leaveOut(each, parsed, partial)));
                asked.removeAll(down);
            }
        }
    }

    private static Reach.Missing leaveOut(Conversation down, RegionExpression parsed, Partial partial) {
        Region region = down.region();
        var failure = new RequestException(
                503, "connect_transport_exception", down.outage().orElseThrow());
        if (partial == Partial.NEVER || (partial == Partial.AS_CONFIGURED && !region.skipUnavailable())) {
            throw failure;
        }
        String indices = terms(parsed, region).stream()
                .map(term -> region.name() + ":" + term)
                .collect(Collectors.joining(","));
        return new Reach.Missing(region.name(), indices, failure);
    }

    private Targets open(RegionExpression parsed, List<Conversation> asked, IndexOptions options) {
        parsed.requireNamed();
        Targets local = parsed.local().isEmpty()
                ? catalog.open(NO_INDEX, IndexOptions.LENIENT)
                : catalog.open(String.join(",", parsed.local()), options);
        List<View> parts = Collections.synchronizedList(new ArrayList<>(List.of(local.view())));
        var partOf = new ConcurrentHashMap<Namespace, Integer>();
        local.namespaces().forEach(namespace -> partOf.put(namespace, 0));
        var joined = new JoinedView(parts, partOf);
        try {
            var expressions = new LinkedHashMap<Conversation, String>();
            asked.forEach(each -> expressions.put(each, String.join(",", terms(parsed, each.region()))));
            var resolved = new ArrayList<>(local.resolved());
            JoinedView.inEach(expressions, (conversation, indices) -> {
                        Messages.Opened opened = conversation.ask(
                                new Messages.Open(Messages.VERSION, indices, options),
                                Messages.Opened.class,
                                UnaryOperator.identity());
                        RemoteView view =
                                RemoteView.of(conversation, regions.indexOf(conversation.region()) + 1, opened);
                        parts.add(view);
                        view.indices().keySet().forEach(namespace -> partOf.put(namespace, parts.indexOf(view)));
                        return permitted(conversation.region(), Wildcards.isPattern(indices), view, opened);
                    })
                    .forEach(resolved::addAll);
            return local.widenedTo(resolved, joined);
        } catch (RuntimeException e) {
            joined.close();
            throw e;
        }
    }

    /** As here, a pattern finds what the caller may read, and a name that stands for anything else is refused. */
    private List<ResolvedIndex> permitted(Region region, boolean byPattern, RemoteView view, Messages.Opened opened) {
        String prefix = region.name() + ":";
        var permitted = new ArrayList<ResolvedIndex>();
        view.indices().forEach((namespace, described) -> {
            String stream = described.dataStream() == null ? null : prefix + described.dataStream();
            if (!Clearance.current().caller().may(Right.READ, stream == null ? namespace.name() : stream)) {
                if (!byPattern) {
                    throw Clearance.current().refusal(Right.READ, prefix + "*");
                }
                return;
            }
            IndexSettings settings =
                    IndexSettings.parse(Json.parse(described.settings().getBytes(StandardCharsets.UTF_8)));
            Mapping mapping = mappings.get(
                    new MappingKey(opened.mappings().get(described.mapping()), Mapping.relevant(settings)),
                    key -> StoredMappings.read(key.stored(), key.settings()));
            var aliases = new TreeMap<String, Alias>();
            described.aliases().forEach(alias -> aliases.put(prefix + alias, Alias.named(prefix + alias)));
            // The region applies the filters of its own aliases.
            permitted.add(new ResolvedIndex(
                    new Index(namespace.name(), namespace, mapping, settings, aliases, stream, false), List.of()));
        });
        return permitted;
    }

    /** The reply of {@code _resolve/index}. A region that may be skipped adds no names while it is down. */
    public Reply resolve(List<String> expression, IndexOptions options) {
        var local = new ResolvedNames(catalog, expression, options);
        String joined = String.join(",", expression);
        if (!mayBeNamedIn(joined)) {
            return local;
        }
        ObjectNode all = tree(local);
        JoinedView.inEach(
                        RegionExpression.parse(joined, regions).remote(),
                        (region, terms) -> names(region, terms, options))
                .forEach(names -> names.forEachEntry(
                        (kind, entries) -> all.withArrayProperty(kind).addAll((ArrayNode) entries)));
        return (json, _) -> Json.MAPPER.writeTree(json, all);
    }

    private static ObjectNode names(Region region, List<String> terms, IndexOptions options) {
        var conversation = new Conversation(region);
        ObjectNode names = Json.MAPPER.createObjectNode();
        try {
            String found = conversation
                    .ask(new Messages.Resolve(terms, options), Messages.Resolved.class, UnaryOperator.identity())
                    .json();
            Predicate<JsonNode> known =
                    name -> Clearance.current().caller().may(Right.DESCRIBE, region.name() + ":" + name.asText());
            Json.parse(found.getBytes(StandardCharsets.UTF_8))
                    .node()
                    .forEachEntry((kind, entries) -> entries.forEach(entry -> {
                        if (known.test(entry.path("name")) && entry instanceof ObjectNode shown) {
                            Stream.of("aliases", "indices")
                                    .map(shown::path)
                                    .filter(JsonNode::isArray)
                                    .forEach(list -> ((ArrayNode) list).removeIf(known.negate()));
                            names.withArrayProperty(kind)
                                    .add(shown.put(
                                            "name",
                                            region.name() + ":"
                                                    + shown.path("name").asText()));
                        }
                    }));
        } catch (PlatformException e) {
            if (conversation.outage().isEmpty() || !region.skipUnavailable()) {
                throw e;
            }
        }
        return names;
    }

    private static List<String> terms(RegionExpression parsed, Region region) {
        return Objects.requireNonNull(parsed.remote().get(region));
    }

    static ObjectNode tree(Reply reply) {
        try (var buffer = new TokenBuffer(Json.MAPPER, false)) {
            reply.writeTo(buffer, new ReplyStyle(false, false, false));
            return Json.MAPPER.readTree(buffer.asParser());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
