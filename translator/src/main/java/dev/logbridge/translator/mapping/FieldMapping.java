package dev.logbridge.translator.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.lucene.analysis.Analyzer;
import org.jspecify.annotations.Nullable;

/** A field that holds values. Immutable. */
public final class FieldMapping implements Property {
    private final String name;
    private final String sourcePath;
    private final FieldKind kind;
    private final ObjectNode definition;
    private final Placement placement;
    private final Analyzers analyzers;
    private final @Nullable Expression computed;
    private final List<FieldMapping> multiFields;
    private final DateFormat dateFormat;

    FieldMapping(String name, FieldKind kind, ObjectNode definition, Placement placement, Analyzers analyzers) {
        this(name, name, kind, definition, placement, analyzers, null);
    }

    private FieldMapping(
            String name,
            String sourcePath,
            FieldKind kind,
            ObjectNode definition,
            Placement placement,
            Analyzers analyzers,
            @Nullable Expression computed) {
        this.name = name;
        this.sourcePath = sourcePath;
        this.kind = kind;
        this.definition = definition;
        this.placement = placement;
        this.analyzers = analyzers;
        this.computed = computed;
        this.multiFields = definition
                .path("fields")
                .propertyStream()
                .map(entry -> new FieldMapping(
                        name + "." + entry.getKey(),
                        sourcePath,
                        kindOf(entry.getValue()),
                        (ObjectNode) entry.getValue(),
                        placement,
                        analyzers,
                        null))
                .toList();
        this.dateFormat =
                kind.family() == FieldKind.Family.DATE ? DateFormat.of(datePattern(), locale()) : DateFormat.DEFAULT;
    }

    static FieldKind kindOf(JsonNode definition) {
        return FieldKind.named(definition.path("type").asText()).orElse(FieldKind.OPAQUE);
    }

    /** A field that a request defines, or a meta field. */
    public static FieldMapping runtime(String name, FieldKind kind, @Nullable String dateFormat, Expression values) {
        ObjectNode definition = typed(kind.typeName());
        if (dateFormat != null) {
            definition.put("format", dateFormat);
        }
        return new FieldMapping(name, name, kind, definition, Placement.DECLARED, Analyzers.BUILT_IN, values);
    }

    /** A field of this type with no values, to stand in where an index lacks one. */
    public static FieldMapping ofType(String name, String typeName) {
        FieldKind kind = FieldKind.named(typeName.equals("string") ? "keyword" : typeName)
                .orElseThrow(() -> RequestException.illegalArgument("No mapper found for type [" + typeName + "]"));
        return runtime(name, kind, null, new Expression.Nothing(kind.storedAs().valueType()));
    }

    static ObjectNode typed(String typeName) {
        return Json.MAPPER.createObjectNode().put("type", typeName);
    }

    /** The values under one key of a flattened field. */
    FieldMapping keyed(String path) {
        return new FieldMapping(path, path, kind, definition, placement, analyzers, null);
    }

    public String name() {
        return name;
    }

    @Override
    public String path() {
        return name;
    }

    /** The name of its values in the platform. */
    public String storedName() {
        return name;
    }

    /** Where its values are in the source: for a multi-field, its parent. */
    public String sourcePath() {
        return sourcePath;
    }

    public FieldKind kind() {
        return kind;
    }

    public String typeName() {
        return definition.path("type").asText();
    }

    @Override
    public ObjectNode definition() {
        return definition;
    }

    @Override
    public Placement placement() {
        return placement;
    }

    public Optional<String> nestedPath() {
        return Optional.ofNullable(placement.nestedPath());
    }

    public boolean searchable() {
        return kind != FieldKind.BINARY && flag("index", true);
    }

    public boolean aggregatable() {
        return switch (kind.family()) {
            case TEXT -> flag("fielddata", false);
            case UNSEARCHABLE -> kind == FieldKind.BINARY && flag("doc_values", false);
            default -> flag("doc_values", true);
        };
    }

    public boolean stored() {
        return flag("store", false);
    }

    /** Whether phrases can be found in it. */
    public boolean hasPositions() {
        String options = definition.path("index_options").asText("positions");
        return kind.family() == FieldKind.Family.TEXT && !options.equals("docs") && !options.equals("freqs");
    }

    public boolean flag(String parameter, boolean fallback) {
        return definition.path(parameter).asBoolean(fallback);
    }

    public Analyzer indexAnalyzer() {
        if (kind.family() != FieldKind.Family.TEXT && kind != FieldKind.TOKEN_COUNT) {
            return analyzers.normalizer(definition.path("normalizer").asText(""), false);
        }
        return analyzer("analyzer").orElseGet(() -> analyzers.require("default"));
    }

    public Analyzer searchAnalyzer() {
        if (kind.family() != FieldKind.Family.TEXT) {
            return analyzers.normalizer(
                    definition.path("normalizer").asText(""), flag("split_queries_on_whitespace", false));
        }
        return analyzer("search_analyzer")
                .or(() -> analyzer("analyzer"))
                .orElseGet(() -> analyzers.require("default_search"));
    }

    public Analyzer searchQuoteAnalyzer() {
        return analyzer("search_quote_analyzer").orElseGet(this::searchAnalyzer);
    }

    private Optional<Analyzer> analyzer(String parameter) {
        return Optional.ofNullable(definition.get(parameter)).map(value -> analyzers.require(value.asText()));
    }

    public boolean hasNormalizer() {
        return definition.has("normalizer");
    }

    /** A keyword as the field stores it. */
    public String normalize(String value) {
        return hasNormalizer() ? indexAnalyzer().normalize(name, value).utf8ToString() : value;
    }

    public int positionGap() {
        return Math.max(0, definition.path("position_increment_gap").asInt(100));
    }

    public String datePattern() {
        return definition.path("format").asText(DateFormat.DEFAULT.pattern());
    }

    Locale locale() {
        return Locale.forLanguageTag(definition.path("locale").asText("").replace('_', '-'));
    }

    public DateFormat dateFormat() {
        return dateFormat;
    }

    public double scalingFactor() {
        return definition.path("scaling_factor").asDouble(1);
    }

    /** The number at the precision that the field keeps. */
    public double quantise(double value) {
        return switch (kind) {
            case FLOAT -> (float) value;
            case HALF_FLOAT -> Float.float16ToFloat(Float.floatToFloat16((float) value));
            case SCALED_FLOAT -> Math.round(value * scalingFactor()) * (1 / scalingFactor());
            default -> value;
        };
    }

    public int ignoreAbove() {
        return definition.path("ignore_above").asInt(Integer.MAX_VALUE);
    }

    public Optional<String> nullValue() {
        return Optional.ofNullable(definition.get("null_value"))
                .map(value -> value.isValueNode() ? value.asText() : value.toString());
    }

    public List<FieldMapping> multiFields() {
        return multiFields;
    }

    public List<String> copyTo() {
        return definition.path("copy_to").valueStream().map(JsonNode::asText).toList();
    }

    /** Its values, if they are not stored with each log. */
    public Optional<Expression> computed() {
        if (computed == null && kind == FieldKind.CONSTANT_KEYWORD && definition.has("value")) {
            return Optional.of(new Expression.Constant(
                    new Value.Text(definition.get("value").asText())));
        }
        return Optional.ofNullable(computed);
    }

    @Override
    public String toString() {
        return name + definition;
    }
}
