package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Trust;
import java.net.URI;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that calls a running gateway. Each method throws IllegalArgumentException for a bad one. */
final class GatewayAddress {
    @Option(names = "--url", description = "The gateway. Default: ${DEFAULT-VALUE}.")
    private URI url = URI.create("http://127.0.0.1:9200");

    @Option(names = "--ca-cert", paramLabel = "FILE", description = "The PEM certificate to trust for an https URL.")
    private @Nullable Path caCertificate;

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

    @Nullable Credentials credentials() {
        return Credentials.fromEnvironment(System.getenv()).orElse(null);
    }

    @Nullable SSLContext trust() {
        return caCertificate == null ? null : Trust.only(caCertificate);
    }
}
