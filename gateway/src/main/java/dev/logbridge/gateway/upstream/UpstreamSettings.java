package dev.logbridge.gateway.upstream;

import dev.logbridge.gateway.access.Credentials;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a server that speaks Elasticsearch's API.
 *
 * @param authorization the header for Logbridge's own calls; a caller's request never gets it
 * @param authority trusts other certificates than the JDK's
 * @param timeout the longest silence while waiting for a reply
 */
public record UpstreamSettings(
        URI url, @Nullable String authorization, @Nullable SSLContext authority, Duration timeout) {
    public static final String VARIABLES = "LOGBRIDGE_UPSTREAM_";
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(5);

    /** @throws IllegalArgumentException if this is not the plain address of a server */
    public static URI address(String text) {
        if (text.contains("@")) {
            throw new IllegalArgumentException("credentials have settings of their own, and do not belong in the URL");
        }
        URI url = URI.create(text.replaceFirst("/+$", ""));
        if (!String.valueOf(url.getScheme()).matches("https?")
                || url.getAuthority() == null
                || url.getQuery() != null) {
            throw new IllegalArgumentException("expected an address such as http://localhost:9200");
        }
        return url;
    }

    /** The header for the key, or else for the user and password, that these environment variables give. */
    public static @Nullable String authorization(Map<String, String> variables) {
        String key = variables.getOrDefault(VARIABLES + "API_KEY", "").strip();
        String user = variables.get(VARIABLES + "USER");
        if (!key.isEmpty() || user == null) {
            return key.isEmpty() ? null : "ApiKey " + key;
        }
        return new Credentials(Credentials.Scheme.BASIC, user, variables.getOrDefault(VARIABLES + "PASSWORD", ""))
                .header();
    }

    @Override
    public String toString() {
        return "Upstream[" + url + "]";
    }
}
