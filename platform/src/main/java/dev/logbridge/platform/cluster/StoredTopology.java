package dev.logbridge.platform.cluster;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.store.Layout;
import java.io.UncheckedIOException;
import java.util.List;

/** @param id random, so that two clusters cannot take the same server for theirs */
record StoredTopology(String id, Topology topology) {
    static final StoredTopology NONE = new StoredTopology("", Topology.UNDECLARED);
    private static final String KIND = "platform.cluster";
    private static final String ID = "id";
    private static final String TOPOLOGY = "topology";
    private static final ObjectMapper JSON = new ObjectMapper();

    static StoredTopology in(Metadata metadata) {
        try {
            String topology = metadata.get(KIND, TOPOLOGY).orElse("");
            return new StoredTopology(
                    metadata.get(KIND, ID).orElse(""),
                    topology.isEmpty() ? Topology.UNDECLARED : JSON.readValue(topology, Topology.class));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The id is stored before any server is marked with it, so that a change that was cut short can be repeated. */
    void saveId(Metadata metadata) {
        metadata.put(KIND, ID, id);
    }

    void save(Metadata metadata) {
        try {
            metadata.apply(List.of(
                    new Metadata.Change(KIND, TOPOLOGY, JSON.writeValueAsString(topology)), Layout.EXTENDED_FORMAT));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    String shardRole(int shard) {
        return id.isEmpty() ? "" : "shard " + (shard + 1) + " of " + id;
    }

    String queryRole() {
        return "query node of " + id;
    }
}
