package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.search.SearchRequest;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A search at each stage: its AST, the platform's queries and their SQL. It is for people, and its shape may change. */
record Explanation(long took, SearchRequest request, List<Statement> statements) implements Reply {
    record Statement(PlatformQuery query, String sql) {}

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        json.writeNumberField("took", took);
        json.writeFieldName("ast");
        write(json, request);
        json.writeArrayFieldStart("statements");
        for (Statement statement : statements) {
            json.writeStartObject();
            json.writeFieldName("query");
            write(json, statement.query());
            json.writeStringField("sql", statement.sql());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    /** The trees are records throughout, so one walk shows every kind of node, present and future. */
    private static void write(JsonGenerator json, @Nullable Object node) throws IOException {
        switch (node) {
            case null -> json.writeNull();
            case Boolean truth -> json.writeBoolean(truth);
            case Integer _, Long _ -> json.writeNumber(((Number) node).longValue());
            case Number number -> json.writeNumber(number.doubleValue());
            case Optional<?> optional -> write(json, optional.orElse(null));
            case Collection<?> elements -> {
                json.writeStartArray();
                for (Object element : elements) {
                    write(json, element);
                }
                json.writeEndArray();
            }
            case Map<?, ?> entries -> {
                json.writeStartObject();
                for (Map.Entry<?, ?> entry : entries.entrySet()) {
                    json.writeFieldName(String.valueOf(entry.getKey()));
                    write(json, entry.getValue());
                }
                json.writeEndObject();
            }
            case Record record -> writeRecord(json, record);
            default -> json.writeString(node.toString());
        }
    }

    private static void writeRecord(JsonGenerator json, Record record) throws IOException {
        json.writeStartObject();
        json.writeStringField("@node", record.getClass().getSimpleName());
        for (RecordComponent component : record.getClass().getRecordComponents()) {
            Object value = valueOf(record, component);
            if (value != null && !(value instanceof Collection<?> elements && elements.isEmpty())) {
                json.writeFieldName(component.getName());
                write(json, value);
            }
        }
        json.writeEndObject();
    }

    private static @Nullable Object valueOf(Record record, RecordComponent component) {
        try {
            var accessor = component.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot read " + component, e);
        }
    }
}
