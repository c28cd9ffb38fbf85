package dev.logbridge.gateway.cli;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Trust;
import dev.logbridge.gateway.migration.copy.Origin;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.upstream.Endpoint;
import dev.logbridge.gateway.upstream.HttpEndpoint;
import dev.logbridge.gateway.upstream.Upstream;
import dev.logbridge.gateway.upstream.UpstreamSettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name an Elasticsearch and a gateway. Secrets come from the environment, since every user can read arguments. */
final class BothSides implements AutoCloseable {
    private final List<HttpEndpoint> opened = new ArrayList<>();

    @Option(
            names = "--from",
            required = true,
            paramLabel = "ELASTICSEARCH_URL",
            description =
                    "Signs in with LOGBRIDGE_UPSTREAM_API_KEY, or LOGBRIDGE_UPSTREAM_USER and LOGBRIDGE_UPSTREAM_PASSWORD.")
    private String from = "";

    @Option(
            names = "--to",
            required = true,
            paramLabel = "LOGBRIDGE_URL",
            description = "Signs in with LOGBRIDGE_API_KEY, or LOGBRIDGE_USER and LOGBRIDGE_PASSWORD.")
    private String to = "";

    @Option(
            names = "--from-ca-cert",
            paramLabel = "FILE",
            description = "The PEM certificate to trust for Elasticsearch.")
    private @Nullable Path fromAuthority;

    @Option(names = "--to-ca-cert", paramLabel = "FILE", description = "The PEM certificate to trust for the gateway.")
    private @Nullable Path toAuthority;

    Origin origin() {
        return connect("--from", () -> {
            Endpoint server = open(from, UpstreamSettings.authorization(System.getenv()), fromAuthority)
                    .with(Replica.BACKEND_HEADER, "elasticsearch");
            return new Origin(server, Upstream.dialect(server));
        });
    }

    Replica replica() {
        return connect("--to", () -> {
            String authorization = Credentials.fromEnvironment(System.getenv())
                    .map(Credentials::header)
                    .orElse(null);
            var replica = new Replica(open(to, authorization, toAuthority));
            if (List.of(400, 404, 405)
                    .contains(replica.server().get("/_logbridge/live").status())) {
                throw new IllegalArgumentException("this is not a Logbridge");
            }
            replica.drain();
            return replica;
        });
    }

    private Endpoint open(String url, @Nullable String authorization, @Nullable Path authority) {
        var http = new HttpEndpoint(new UpstreamSettings(
                UpstreamSettings.address(url),
                null,
                authority == null ? null : Trust.only(authority),
                UpstreamSettings.DEFAULT_TIMEOUT));
        opened.add(http);
        return http.with("Authorization", authorization);
    }

    private static <T> T connect(String option, Supplier<T> connection) {
        try {
            return connection.get();
        } catch (RequestException | IllegalArgumentException e) {
            throw new StartupException(option + ": " + printable(String.valueOf(e.getMessage())));
        }
    }

    /** Messages quote logs and servers, which must not get to drive the terminal. */
    static String printable(String text) {
        return text.replaceAll("\\p{Cc}", " ");
    }

    @Override
    public void close() {
        opened.forEach(HttpEndpoint::close);
    }
}
