package dev.logbridge.compat.documents;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Servers;
import org.junit.jupiter.api.Test;

/** Imitates the OpenTelemetry collector's exporter, which sets nothing up before it writes. */
class OpenTelemetryTest {
    private static final String BULK = "/_bulk?refresh&include_source_on_error=false"
            + "&filter_path=items.*._index,items.*.status,items.*.failure_store,items.*.error.type,items.*.error.reason";
    private static final String LOG = """
            {"create":{"_index":"%s","require_data_stream":true}}
            {"@timestamp":"1799000000000.123456","body":{"text":"Disk full"},"attributes":{"service.name":"Web Shop"}}
            """;

    private final Backend gateway = Servers.logbridge();

    @Test
    void itsFirstWriteMakesADataStream() {
        String stream = "logs-" + Servers.uniqueName() + ".otel-default";
        assertThat(write(stream).path("_index").asText()).isEqualTo(".ds-" + stream + "-000001");
        gateway.require("POST", "/" + stream + "/_rollover", "");
        assertThat(write(stream).path("_index").asText()).isEqualTo(".ds-" + stream + "-000002");
        JsonNode found = gateway.require("POST", "/" + stream + "/_search?q=body.text:disk", """
                        {"aggs": {"services": {"terms": {"field": "attributes.service.name"}},
                                  "newest": {"max": {"field": "@timestamp"}}}}""")
                .body()
                .path("aggregations");
        assertThat(found.at("/services/buckets")).hasToString("[{\"key\":\"Web Shop\",\"doc_count\":2}]");
        assertThat(found.at("/newest/value").asLong()).isEqualTo(1_799_000_000_000L);
        gateway.require("DELETE", "/_data_stream/" + stream, "");
    }

    @Test
    void noPlainIndexIsMadeOrWritten() {
        String index = Servers.uniqueName();
        assertThat(write(index).path("status").asInt()).isEqualTo(404);
        gateway.require("PUT", "/" + index, "");
        assertThat(write(index).at("/error/reason").asText()).contains("require_data_stream");
        gateway.require("DELETE", "/" + index, "");
    }

    private JsonNode write(String name) {
        return gateway.send("POST", BULK, LOG.formatted(name)).body().at("/items/0/create");
    }
}
