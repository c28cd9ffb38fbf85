package dev.logbridge.gateway.migration.copy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.translator.index.DataStream;
import org.jspecify.annotations.Nullable;

/**
 * An index, as its Elasticsearch describes it.
 *
 * @param body its settings, aliases and typeless mappings
 */
public record Definition(
        Topology.Remote index,
        String type,
        JsonNode body,
        @Nullable DataStream stream) {}
