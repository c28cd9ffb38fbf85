package dev.logbridge.translator.document;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.translator.admin.IndexBlocks;
import dev.logbridge.translator.admin.SettingRules;
import dev.logbridge.translator.index.Alias;
import dev.logbridge.translator.index.DataStream;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Where the writes to one name go, for the length of a request.
 *
 * @param aliasRouting the routing that an alias of this name imposes, or null
 * @param stream the data stream of this name, or null
 */
record Destination(
        Index index,
        Indexer indexer,
        int copies,
        @Nullable String aliasRouting,
        @Nullable DataStream stream) {
    static Destination of(String name, Index index, IndexCatalog catalog) {
        IndexBlocks.checkWritable(index);
        Alias alias = index.aliases().get(name);
        return new Destination(
                index,
                catalog.indexer(index),
                SettingRules.copies(index.settings()),
                alias == null ? null : alias.indexRouting(),
                catalog.dataStream(name).orElse(null));
    }

    String routing(WriteAction action) {
        return routing(index, aliasRouting, action.index(), action.id(), action.routing());
    }

    static String routing(Index index, @Nullable String aliasRouting, String name, @Nullable String id, String given) {
        if (aliasRouting != null && !given.isEmpty() && !given.equals(aliasRouting)) {
            throw RequestException.illegalArgument("Alias [" + name + "] has index routing associated with it ["
                    + aliasRouting + "], and was provided with routing value [" + given + "], rejecting operation");
        }
        String routing = aliasRouting == null ? given : aliasRouting;
        if (routing.isEmpty() && index.mapping().routingRequired()) {
            throw DocumentErrors.routingMissing(index, id);
        }
        return routing;
    }

    /** A data stream only grows, and only by logs that have a time. */
    void checkAccepts(Write write) {
        if (stream == null) {
            return;
        }
        WriteAction action = write.action();
        if (!(write instanceof Write.Put put) || action.kind() != WriteKind.CREATE) {
            throw RequestException.illegalArgument(
                    "only write ops with an op_type of create are allowed in data streams");
        }
        if (!action.routing().isEmpty()) {
            throw RequestException.illegalArgument(
                    "index request targeting data stream [" + stream.name()
                            + "] specifies a custom routing. target the backing indices directly or remove the custom routing.");
        }
        if (lacksField(put, stream.timestampField())) {
            throw new RequestException(400, "mapper_parsing_exception", "failed to parse")
                    .causedBy(RequestException.illegalArgument(
                            "data stream timestamp field [" + stream.timestampField() + "] is missing"));
        }
    }

    private static boolean lacksField(Write.Put put, String field) {
        try (JsonParser json = Json.MAPPER.createParser(put.bytes(), put.offset(), put.length())) {
            json.nextToken();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                if (json.nextToken() != JsonToken.VALUE_NULL && key.equals(field)) {
                    return false;
                }
                json.skipChildren();
            }
            return true;
        } catch (IOException _) {
            // The indexer says what is wrong with it.
            return false;
        }
    }
}
