package dev.logbridge.gateway.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.access.Authenticator;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Secrets;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.access.Caller;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Asks the upstream who a caller is, with the caller's own credentials. No answer means no access. */
public final class UpstreamAccess implements Authenticator {
    /** How long a revoked password or privilege may go on working here. */
    public static final Duration MEMORY = Duration.ofSeconds(5);

    static final String WHO = "/_security/_authenticate";

    /** For an answer that a request can do without. */
    static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final List<String> CREDENTIALS =
            List.of("authorization", "es-security-runas-user", "es-client-authentication");

    private final Endpoint upstream;
    private final Dialect dialect;
    private final Cache<Map<String, String>, Caller> callers =
            Caffeine.newBuilder().expireAfterWrite(MEMORY).maximumSize(10_000).build();

    /** Remembered through an outage, so that migrated indices of an open cluster stay readable. */
    private volatile boolean open;

    public UpstreamAccess(Endpoint upstream, Dialect dialect) {
        this.upstream = upstream;
        this.dialect = dialect;
    }

    @Override
    public Caller authenticate(Map<String, String> headers) {
        Map<String, String> credentials = credentials(headers);
        Caller known = callers.getIfPresent(credentials);
        if (known == null) {
            known = open ? confirmOpen(credentials) : identify(credentials);
            callers.put(credentials, known);
        }
        return known;
    }

    @Override
    public boolean acceptsBodyAtOnce(Map<String, String> headers) {
        return open || callers.getIfPresent(credentials(headers)) != null;
    }

    static Map<String, String> credentials(Map<String, String> headers) {
        var credentials = new HashMap<>(headers);
        credentials.keySet().retainAll(CREDENTIALS);
        return credentials;
    }

    /** An open upstream that hangs must not stop reads from ClickHouse, or the operator who wants to change a flag. */
    private Caller confirmOpen(Map<String, String> credentials) {
        try {
            return CompletableFuture.supplyAsync(() -> identify(credentials), Thread::startVirtualThread)
                    .completeOnTimeout(Caller.UNRESTRICTED, PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        } catch (CompletionException e) {
            throw Failures.of(Objects.requireNonNullElse(e.getCause(), e));
        }
    }

    private Caller identify(Map<String, String> credentials) {
        Endpoint asCaller = upstream;
        for (Map.Entry<String, String> header : credentials.entrySet()) {
            asCaller = asCaller.with(header.getKey(), header.getValue());
        }
        try {
            Message who = asCaller.get(WHO);
            if (who.succeeded() && who.json().hasNonNull("username")) {
                open = false;
                return new UpstreamCaller(
                        new Privileges(asCaller, dialect),
                        name(who.json(), credentials),
                        UpstreamCaller.Use.READ,
                        Set.of());
            }
            if (who.status() == 401 || who.status() == 403) {
                open = false;
                throw new RequestException(who.status(), "security_exception", who.problem());
            }
            if (!lacksSecurity(who)) {
                throw new RequestException(503, "security_exception", who.problem());
            }
            // The caller's headers may have caused that error. And something else may guard the upstream, such as a
            // proxy, and then nobody's rights can be known.
            Message stranger = upstream.get(WHO);
            Message anonymous = lacksSecurity(stranger) ? upstream.get("/") : stranger;
            if (stranger.succeeded() || anonymous.status() == 401 || anonymous.status() == 403) {
                open = false;
                throw new RequestException(
                        403, "security_exception", "the upstream wants credentials, and cannot say what they allow");
            }
            anonymous.orThrow();
            open = true;
            return Caller.UNRESTRICTED;
        } catch (RequestException e) {
            if (open) {
                return Caller.UNRESTRICTED;
            }
            throw e.status() == 401 || e.status() == 403 ? e : Privileges.unknown(e);
        }
    }

    private static boolean lacksSecurity(Message reply) {
        return List.of(400, 404, 405).contains(reply.status())
                || (reply.status() == 500 && reply.problem().contains("xpack.security.enabled"));
    }

    /** Elasticsearch keeps users of different realms apart, and each API key from its owner. */
    private static String name(JsonNode who, Map<String, String> credentials) {
        String user = who.path("username").asText();
        String realm = who.at("/lookup_realm/name").asText("");
        String key = who.at("/api_key/id").asText(keyId(who, credentials.getOrDefault("authorization", "")));
        return user + "@" + realm + (key.isEmpty() ? "" : "/" + key);
    }

    /** Older versions do not say which key they accepted. Empty if the caller did not come with one. */
    private static String keyId(JsonNode who, String authorization) {
        boolean byKey = who.at("/authentication_realm/type").asText().equals("_es_api_key");
        return Credentials.parse(authorization)
                .filter(given -> given.scheme() == Credentials.Scheme.API_KEY)
                .map(Credentials::name)
                .orElseGet(() -> byKey ? Secrets.hashKey(authorization) : "");
    }
}
