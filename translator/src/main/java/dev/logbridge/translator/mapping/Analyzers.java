package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.analysis.AnalyzerFactory;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.lucene.analysis.Analyzer;

/** The analyzers and normalizers of an index: those that its settings define, and the built-in ones. */
public final class Analyzers {
    public static final Analyzers BUILT_IN = new Analyzers(new Definitions(Json.MAPPER.createObjectNode(), 1));

    /** Daily indices from one template share their analyzers. */
    private static final LoadingCache<Definitions, Analyzers> SHARED =
            Caffeine.newBuilder().maximumSize(1_000).build(Analyzers::checked);

    private record Definitions(JsonNode analysis, int maxGramDifference) {}

    private record NormalizerKey(String name, boolean splitOnWhitespace) {}

    private final JsonNode analysis;
    private final AnalyzerFactory factory;
    private final Map<String, Analyzer> analyzers = new ConcurrentHashMap<>();
    private final Map<NormalizerKey, Analyzer> normalizers = new ConcurrentHashMap<>();

    private Analyzers(Definitions definitions) {
        this.analysis = definitions.analysis();
        this.factory = new AnalyzerFactory(analysis, definitions.maxGramDifference());
    }

    public static Analyzers of(IndexSettings settings) {
        var definitions =
                new Definitions(settings.toTree("index.analysis."), settings.intValue("index.max_ngram_diff", 1));
        return definitions.analysis().isEmpty() && definitions.maxGramDifference() == 1
                ? BUILT_IN
                : SHARED.get(definitions);
    }

    /** A mistake fails the index at once. A part that Logbridge lacks fails only the fields and queries that use it. */
    private static Analyzers checked(Definitions definitions) {
        var all = new Analyzers(definitions);
        all.check("analyzer", all::require);
        all.check("normalizer", name -> all.normalizer(name, false));
        return all;
    }

    private void check(String kind, Consumer<String> build) {
        for (Map.Entry<String, JsonNode> definition : analysis.path(kind).properties()) {
            try {
                build.accept(definition.getKey());
            } catch (RequestException e) {
                if (!e.isRefusal()) {
                    throw e;
                }
            }
        }
    }

    public AnalyzerFactory factory() {
        return factory;
    }

    public Optional<Analyzer> named(String name) {
        JsonNode defined = analysis.path("analyzer").get(name);
        if (defined != null) {
            return Optional.of(analyzers.computeIfAbsent(name, _ -> factory.analyzer(new JsonValue(defined, name))));
        }
        if (name.equals("default_search") || name.equals("default")) {
            return name.equals("default") ? BUILT_IN.named("standard") : named("default");
        }
        if (!AnalyzerFactory.isBuiltIn(name)) {
            return Optional.empty();
        }
        return Optional.of(BUILT_IN.analyzers.computeIfAbsent(
                name, _ -> factory.analyzer(new JsonValue(TextNode.valueOf(name), name))));
    }

    public Analyzer require(String name) {
        return named(name)
                .orElseThrow(() -> RequestException.illegalArgument("failed to find analyzer [" + name + "]"));
    }

    /** Builds the normalizer, so that one with a part that Logbridge lacks is refused with the field that names it. */
    boolean hasNormalizer(String name) {
        if (!name.equals("lowercase") && !analysis.path("normalizer").has(name)) {
            return false;
        }
        normalizer(name, false);
        return true;
    }

    /** @param name empty for none */
    public Analyzer normalizer(String name, boolean splitOnWhitespace) {
        return normalizers.computeIfAbsent(
                new NormalizerKey(name, splitOnWhitespace),
                _ -> factory.normalizer(new JsonValue(normalizerDefinition(name), name), splitOnWhitespace));
    }

    private JsonNode normalizerDefinition(String name) {
        JsonNode defined = analysis.path("normalizer").get(name);
        if (defined != null) {
            return defined;
        }
        return switch (name) {
            case "" -> Json.MAPPER.createObjectNode();
            case "lowercase" -> Json.MAPPER.createObjectNode().put("filter", "lowercase");
            default -> throw RequestException.illegalArgument("failed to find normalizer under [" + name + "]");
        };
    }
}
