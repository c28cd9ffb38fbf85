package dev.logbridge.translator.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.index.DataStream;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexNames;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.List;

/** Lists and deletes data streams. */
public final class DataStreams {
    private final IndexCatalog catalog;
    private final Templates templates;

    public DataStreams(IndexCatalog catalog, Templates templates) {
        this.catalog = catalog;
        this.templates = templates;
    }

    public Reply get(List<String> patterns) {
        ObjectNode json = TreeReply.object();
        ArrayNode streams = json.putArray("data_streams");
        for (DataStream stream : matching(patterns)) {
            ObjectNode entry = streams.addObject().put("name", stream.name());
            entry.putObject("timestamp_field").put("name", stream.timestampField());
            ArrayNode backing = entry.putArray("indices");
            List<Index> indices = stream.indices().stream()
                    .flatMap(name -> catalog.index(name).stream())
                    .toList();
            indices.forEach(
                    index -> backing.addObject().put("index_name", index.name()).put("index_uuid", index.uuid()));
            entry.put("generation", stream.generation()).put("status", "GREEN");
            templates.nameFor(stream.name()).ifPresent(template -> entry.put("template", template));
            catalog.index(stream.indices().getLast())
                    .flatMap(index -> index.settings().get(LifecyclePolicies.SETTING))
                    .ifPresent(policy -> entry.put("ilm_policy", policy));
        }
        return new TreeReply(json);
    }

    public void delete(List<String> patterns) {
        catalog.change(edit -> matching(patterns).forEach(stream -> {
            edit.removeDataStream(stream.name());
            stream.indices().forEach(edit::delete);
        }));
    }

    private List<DataStream> matching(List<String> patterns) {
        Clearance clearance = Clearance.current();
        for (String name : patterns) {
            if (!Wildcards.isPattern(name)) {
                clearance.require(clearance.purpose(), name);
                catalog.dataStream(name).orElseThrow(() -> IndexNames.notFound(name));
            }
        }
        return catalog.dataStreams().stream()
                .filter(stream -> clearance.caller().may(clearance.purpose(), stream.name()))
                .filter(stream -> patterns.isEmpty()
                        || patterns.stream().anyMatch(pattern -> Wildcards.matches(pattern, stream.name())))
                .toList();
    }
}
