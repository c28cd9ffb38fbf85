package dev.logbridge.translator.fields;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.index.DataStream;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The reply of {@code _resolve/index}: the indices, aliases and data streams that an expression matches. */
public final class ResolvedNames implements Reply {
    private final List<Index> indices = new ArrayList<>();
    private final Map<String, List<Index>> aliases = new LinkedHashMap<>();
    private final List<DataStream> dataStreams = new ArrayList<>();

    /** Leaves out the names that are another region's. */
    public ResolvedNames(IndexCatalog catalog, List<String> expression, IndexOptions options) {
        String local = expression.stream()
                .filter(name -> name.startsWith("<") || !name.contains(":"))
                .collect(Collectors.joining(","));
        for (String name : local.isEmpty() ? Set.<String>of() : new TreeSet<>(catalog.names(local, options))) {
            catalog.index(name).ifPresent(indices::add);
            Optional<DataStream> stream = catalog.dataStream(name);
            stream.ifPresent(dataStreams::add);
            List<Index> aliased = catalog.aliased(name);
            if (stream.isEmpty() && !aliased.isEmpty()) {
                aliases.put(name, aliased);
            }
        }
    }

    public boolean isEmpty() {
        return indices.isEmpty() && aliases.isEmpty() && dataStreams.isEmpty();
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        json.writeArrayFieldStart("indices");
        for (Index index : indices) {
            writeIndex(json, index);
        }
        json.writeEndArray();
        json.writeArrayFieldStart("aliases");
        for (Map.Entry<String, List<Index>> alias : aliases.entrySet()) {
            json.writeStartObject();
            json.writeStringField("name", alias.getKey());
            Names.write(
                    json, "indices", alias.getValue().stream().map(Index::name).sorted());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("data_streams");
        for (DataStream stream : dataStreams) {
            json.writeStartObject();
            json.writeStringField("name", stream.name());
            Names.write(json, "backing_indices", stream.indices().stream());
            json.writeStringField("timestamp_field", stream.timestampField());
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private static void writeIndex(JsonGenerator json, Index index) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", index.name());
        if (!index.aliases().isEmpty()) {
            Names.write(json, "aliases", index.aliases().keySet().stream());
        }
        Stream<String> hidden = index.hidden() ? Stream.of("hidden") : Stream.empty();
        Names.write(
                json,
                "attributes",
                Stream.concat(hidden, Stream.of(index.closed() ? "closed" : "open"))
                        .sorted());
        if (index.dataStream() != null) {
            json.writeStringField("data_stream", index.dataStream());
        }
        json.writeEndObject();
    }
}
