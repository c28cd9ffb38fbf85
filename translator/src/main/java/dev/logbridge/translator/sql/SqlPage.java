package dev.logbridge.translator.sql;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a statement's rows. As a reply it is Elasticsearch's JSON.
 *
 * @param isFirst only the first page names its columns
 * @param cursor null on the last page
 */
public record SqlPage(
        List<Column> columns,
        List<List<Value>> rows,
        ZoneId zone,
        boolean isFirst,
        boolean columnar,
        @Nullable String cursor)
        implements Reply {
    public record Column(String name, DataType type) {}

    /** The cells as text, with null for no value. */
    public List<List<@Nullable String>> texts() {
        var cells = new Cells(zone);
        var texts = new ArrayList<List<@Nullable String>>();
        for (List<Value> row : rows) {
            var line = new ArrayList<@Nullable String>();
            for (int i = 0; i < row.size(); i++) {
                line.add(
                        row.get(i) instanceof Value.None
                                ? null
                                : cells.print(row.get(i), columns.get(i).type()));
            }
            texts.add(line);
        }
        return texts;
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        if (isFirst) {
            json.writeArrayFieldStart("columns");
            for (Column column : columns) {
                json.writeStartObject();
                json.writeStringField("name", column.name());
                json.writeStringField("type", column.type().typeName());
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        var cells = new Cells(zone);
        json.writeArrayFieldStart(columnar ? "values" : "rows");
        for (int outer = 0; outer < (columnar ? columns : rows).size(); outer++) {
            json.writeStartArray();
            for (int inner = 0; inner < (columnar ? rows : columns).size(); inner++) {
                int column = columnar ? outer : inner;
                cells.write(
                        json,
                        rows.get(columnar ? inner : outer).get(column),
                        columns.get(column).type());
            }
            json.writeEndArray();
        }
        json.writeEndArray();
        if (cursor != null) {
            json.writeStringField("cursor", cursor);
        }
        json.writeEndObject();
    }
}
