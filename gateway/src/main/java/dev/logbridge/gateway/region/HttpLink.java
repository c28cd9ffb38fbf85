package dev.logbridge.gateway.region;

import dev.logbridge.translator.region.Region;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries messages to a region. Its errors reach the callers of searches, so they tell neither its address nor its key. */
final class HttpLink implements Region.Link {
    static final String PATH = "/_logbridge/region";

    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Logger LOG = LoggerFactory.getLogger(HttpLink.class);

    private final RegionSettings region;
    private final HttpClient client;

    HttpLink(RegionSettings region) {
        this.region = region;
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
        SSLContext trust = region.trust();
        client = (trust == null ? builder : builder.sslContext(trust)).build();
    }

    @Override
    public byte[] call(byte[] message) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(region.url().toString().replaceFirst("/+$", "") + PATH))
                .header("Content-Type", "application/json")
                .header("Accept-Encoding", "gzip")
                .POST(HttpRequest.BodyPublishers.ofByteArray(message));
        Optional.ofNullable(region.authorization()).ifPresent(value -> request.header("Authorization", value));
        HttpResponse<byte[]> response = send(request.build());
        if (response.statusCode() != 200) {
            boolean refused = response.statusCode() == 401 || response.statusCode() == 403;
            throw new IOException((refused ? "it refuses this gateway's key, with status " : "it answers with status ")
                    + response.statusCode());
        }
        if (!response.headers().firstValue("Content-Encoding").equals(Optional.of("gzip"))) {
            return response.body();
        }
        try (var plain = new GZIPInputStream(new ByteArrayInputStream(response.body()))) {
            return plain.readAllBytes();
        }
    }

    /** The time limit covers the whole reply, where a request's own would end with its headers. */
    private HttpResponse<byte[]> send(HttpRequest request) throws IOException {
        CompletableFuture<HttpResponse<byte[]>> reply =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray());
        try {
            return reply.get(region.timeout().toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw new IOException("it did not answer within " + region.timeout().toMillis() + " ms", e);
        } catch (ExecutionException e) {
            LOG.warn("{} cannot be reached: {}", region, String.valueOf(e.getCause()));
            throw new IOException("it cannot be reached", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for " + region.name(), e);
        } finally {
            reply.cancel(true);
        }
    }
}
