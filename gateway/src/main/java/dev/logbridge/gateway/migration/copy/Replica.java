package dev.logbridge.gateway.migration.copy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.upstream.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The gateway that is copied to. */
public final class Replica {
    public static final String BACKEND_HEADER = "X-Logbridge-Backend";
    public static final String PATH = "/_logbridge/copies";

    private static final int BYTES_PER_REQUEST = 16 << 20;

    /**
     * @param progress where an earlier run stopped
     * @param verified an earlier run finished
     * @param faithful nothing but copies has been written to the index, so whatever differs in it is wrong
     */
    public record Standing(@Nullable Progress progress, boolean verified, boolean faithful) {}

    private final Endpoint gateway;

    public Replica(Endpoint gateway) {
        this.gateway = gateway.with(BACKEND_HEADER, "clickhouse");
    }

    /** The gateway's own side, whatever the flags say. */
    public Endpoint server() {
        return gateway;
    }

    Standing define(Definition definition, boolean overwrite) {
        return call("PUT", definition.index().name(), "?overwrite=" + overwrite, definition, Standing.class);
    }

    /** Returns once every write that is under way has reached both sides, with the gateway's time from before. */
    public long drain() {
        return gateway.require("POST", PATH + "/_drain", "").path("time").asLong();
    }

    void save(String index, Progress progress) {
        call("PUT", index, "/_progress", progress, JsonNode.class);
    }

    void finish(String index, Progress progress) {
        call("PUT", index, "/_verified", progress, JsonNode.class);
    }

    /** Returns the version held for each id that the gateway did not take. */
    public Map<String, Long> offer(String index, List<LogCopy> logs) {
        var held = new HashMap<String, Long>();
        int start = 0;
        long bytes = 0;
        for (int i = 0; i < logs.size(); i++) {
            bytes += logs.get(i).size();
            if (i + 1 == logs.size() || bytes + logs.get(i + 1).size() > BYTES_PER_REQUEST) {
                gateway.send("POST", PATH + Endpoint.segment(index) + "/_logs", Page.write(logs.subList(start, i + 1)))
                        .orThrow()
                        .json()
                        .forEachEntry((id, version) -> held.put(id, version.asLong()));
                start = i + 1;
                bytes = 0;
            }
        }
        return held;
    }

    private <T> T call(String method, String index, String api, Object body, Class<T> reply) {
        String json = Json.MAPPER.valueToTree(body).toString();
        return Json.MAPPER.convertValue(gateway.require(method, PATH + Endpoint.segment(index) + api, json), reply);
    }
}
