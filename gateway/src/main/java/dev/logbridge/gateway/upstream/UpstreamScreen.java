package dev.logbridge.gateway.upstream;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.gateway.access.Account;
import dev.logbridge.gateway.access.Authenticator;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.translator.access.Caller;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Stops only those whom Elasticsearch's own security is sure to turn away, and grants nothing. An upstream that is
 * passed through may know its callers in ways that we do not, so it is shown all of their headers, and any doubt lets
 * them by.
 */
public final class UpstreamScreen implements Authenticator {
    /** Passing grants nothing, and an upstream without security may log each question as an error. */
    private static final Duration MEMORY = Duration.ofMinutes(1);

    private final Endpoint upstream;
    private final Cache<Map<String, String>, Boolean> passed =
            Caffeine.newBuilder().expireAfterWrite(MEMORY).maximumSize(10_000).build();

    public UpstreamScreen(Endpoint upstream) {
        this.upstream = upstream;
    }

    @Override
    public boolean acceptsBodyAtOnce(Map<String, String> headers) {
        return passed.getIfPresent(key(headers)) != null;
    }

    @Override
    public Caller authenticate(Map<String, String> headers) {
        Optional<String> refusal = CompletableFuture.supplyAsync(() -> ask(headers), Thread::startVirtualThread)
                .exceptionally(_ -> Optional.empty())
                .completeOnTimeout(Optional.empty(), UpstreamAccess.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (refusal.isPresent()) {
            throw Authenticator.rejection(refusal.get());
        }
        passed.put(key(headers), true);
        return Account.NOBODY;
    }

    private static Map<String, String> key(Map<String, String> headers) {
        Map<String, String> key = UpstreamAccess.credentials(headers);
        key.put("cookie", headers.getOrDefault("cookie", ""));
        return key;
    }

    /** A Kerberos ticket serves once, so it is kept for the request itself. */
    private Optional<String> ask(Map<String, String> headers) {
        HttpHeaders shown = new DefaultHttpHeaders().set("Accept", "application/json");
        headers.forEach((name, value) -> {
            boolean ticket = name.equals("authorization") && isKerberos(value);
            if (!ticket && !name.startsWith("content-") && !name.startsWith("accept")) {
                shown.set(name, value);
            }
        });
        Message reply = upstream.send(new RawRequest("GET", UpstreamAccess.WHO, shown, new byte[0]));
        boolean sure = reply.status() == 401
                && reply.failure().type().equals("security_exception")
                && reply.headers().getAll("WWW-Authenticate").stream().noneMatch(UpstreamScreen::isKerberos);
        return sure ? Optional.of(reply.problem()) : Optional.empty();
    }

    private static boolean isKerberos(String header) {
        return header.toLowerCase(Locale.ROOT).startsWith("negotiate");
    }
}
