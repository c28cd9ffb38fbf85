package dev.logbridge.gateway.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.dialect.Dialect;
import java.util.List;

/** The Elasticsearch behind the gateway. */
public final class Upstream implements AutoCloseable {
    private final UpstreamSettings settings;
    private final HttpEndpoint http;

    public Upstream(UpstreamSettings settings) {
        this.settings = settings;
        http = new HttpEndpoint(settings);
    }

    /** For callers' requests, which bring their own credentials or none. */
    public Endpoint relay() {
        return http;
    }

    /** For Logbridge's own calls. */
    public Endpoint own() {
        return http.with("Authorization", settings.authorization());
    }

    public Dialect dialect() {
        try {
            return dialect(own());
        } catch (RequestException | IllegalArgumentException e) {
            throw new StartupException("Cannot read the version of the upstream at " + settings.url() + ": "
                    + e.getMessage()
                    + ". Check upstream.url, its credentials and upstream.ca_cert, or give --es-version"
                    + " to start without it.");
        }
    }

    /** OpenSearch numbers its versions anew, and speaks the API of the release that it was forked from. */
    public static Dialect dialect(Endpoint server) {
        Message root = server.get("/");
        if (root.status() == 405) {
            // In 8, the root belongs to a module that a minimal build leaves out.
            JsonNode nodes = server.require("GET", "/_nodes/_local?filter_path=nodes.*.version", "");
            return Dialect.parse(nodes.findPath("version").asText());
        }
        JsonNode version = root.orThrow().json().path("version");
        return version.path("distribution").asText().equals("opensearch")
                ? Dialect.DEFAULT
                : Dialect.parse(version.path("number").asText().replaceFirst("-.*", ""));
    }

    /** Whether it is known to turn strangers away. */
    public static boolean isSecured(UpstreamSettings settings) {
        try (var upstream = new Upstream(settings)) {
            return List.of(401, 403).contains(upstream.relay().get("/").status());
        } catch (RequestException _) {
            return false;
        }
    }

    @Override
    public void close() {
        http.close();
    }
}
