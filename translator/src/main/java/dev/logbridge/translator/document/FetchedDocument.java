package dev.logbridge.translator.document;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.document.DocumentGet;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.ingest.Sources;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.search.SourceWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The answer to one get.
 *
 * @param log null if the id is not stored
 * @param source null if it was not asked for, or the index keeps none
 */
record FetchedDocument(
        DocumentGet get,
        String index,
        @Nullable StoredLog log,
        byte @Nullable [] source,
        Map<String, List<Object>> fields)
        implements Reply {

    static FetchedDocument of(DocumentGet get, Index index, @Nullable StoredLog log) {
        if (log == null) {
            return new FetchedDocument(get, index.name(), null, null, Map.of());
        }
        Long version = get.version();
        if (version != null && version != log.version()) {
            throw DocumentErrors.conflict(
                    index,
                    get.id(),
                    "current version [" + log.version() + "] is different than the one provided [" + version + "]");
        }
        boolean withSource = get.source().enabled() && index.mapping().sourceEnabled();
        byte[] source = withSource ? SourceWriter.of(get.source()).apply(log.source()) : null;
        return new FetchedDocument(get, index.name(), log, source, storedFields(get, index.mapping(), log));
    }

    @Override
    public int status() {
        return log == null ? 404 : 200;
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        WriteReplies.writeIdentity(
                json, style, index, Objects.requireNonNullElse(get.type(), WriteAction.DEFAULT_TYPE), get.id());
        if (log != null) {
            json.writeNumberField("_version", log.version());
            WriteReplies.writeOperation(json, log.operation());
            if (!log.routing().isEmpty()) {
                json.writeStringField("_routing", log.routing());
            }
        }
        json.writeBooleanField("found", log != null);
        if (source != null) {
            WriteReplies.writeSource(json, source);
        }
        if (!fields.isEmpty()) {
            json.writeFieldName("fields");
            json.writeRawValue(new String(Sources.write(fields), StandardCharsets.UTF_8));
        }
        json.writeEndObject();
    }

    private static Map<String, List<Object>> storedFields(DocumentGet get, Mapping mapping, StoredLog log) {
        var fields = new LinkedHashMap<String, List<Object>>();
        for (String name : get.storedFields()) {
            mapping.field(name).filter(FieldMapping::stored).ifPresent(field -> {
                List<Object> values = valuesAt(Sources.read(log.source()), field.sourcePath())
                        .map(value -> asStored(field, value))
                        .toList();
                if (!values.isEmpty()) {
                    fields.put(name, values);
                }
            });
        }
        return fields;
    }

    private static Object asStored(FieldMapping field, Object value) {
        var json = new JsonValue(Json.MAPPER.valueToTree(value), field.name());
        return switch (field.kind().family()) {
            case WHOLE -> json.longValue();
            case FRACTION -> field.kind() == FieldKind.FLOAT ? (Object) (float) json.number() : (Object) json.number();
            case BOOLEAN -> json.bool();
            case DATE -> field.dateFormat().format(field.dateFormat().parse(json.text(), null, false), ZoneOffset.UTC);
            case KEYWORD, TEXT, IP, GEO_POINT, UNSEARCHABLE -> json.text();
        };
    }

    private static Stream<Object> valuesAt(@Nullable Object value, String path) {
        return switch (value) {
            case null -> Stream.empty();
            case List<?> list -> list.stream().flatMap(element -> valuesAt(element, path));
            case Map<?, ?> map ->
                Sources.asMap(map).entrySet().stream()
                        .filter(entry -> (path + ".").startsWith(entry.getKey() + "."))
                        .flatMap(entry -> valuesAt(
                                entry.getValue(),
                                path.substring(
                                        Math.min(path.length(), entry.getKey().length() + 1))));
            default -> path.isEmpty() ? Stream.of(value) : Stream.empty();
        };
    }
}
