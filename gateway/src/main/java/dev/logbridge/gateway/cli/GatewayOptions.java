package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Trust;
import dev.logbridge.gateway.http.GatewayClient;
import java.net.URI;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches a running gateway. The single options throw IllegalArgumentException for a bad value. */
final class GatewayOptions {
    @Option(names = "--url", paramLabel = "URL", description = "The gateway. Default: ${DEFAULT-VALUE}.")
    private URI url = URI.create("http://127.0.0.1:9200");

    @Option(names = "--ca-cert", paramLabel = "FILE", description = "The PEM certificate to trust for an https URL.")
    private @Nullable Path caCertificate;

    GatewayClient connect() {
        try {
            return new GatewayClient(url(), credentials(), trust());
        } catch (IllegalArgumentException e) {
            throw new StartupException(String.valueOf(e.getMessage()), e);
        }
    }

    URI url() {
        if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("https?")) {
            throw new IllegalArgumentException("--url must look like http://127.0.0.1:9200");
        }
        if (url.getUserInfo() != null) {
            throw new IllegalArgumentException(
                    "credentials belong in LOGBRIDGE_API_KEY, or LOGBRIDGE_USER and LOGBRIDGE_PASSWORD");
        }
        return url;
    }

    @Nullable
    Credentials credentials() {
        return Credentials.fromEnvironment(System.getenv()).orElse(null);
    }

    @Nullable
    SSLContext trust() {
        return caCertificate == null ? null : Trust.only(caCertificate);
    }
}
