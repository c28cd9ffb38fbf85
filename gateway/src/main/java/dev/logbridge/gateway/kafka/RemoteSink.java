package dev.logbridge.gateway.kafka;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.translator.document.Delivery;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Delivers to a gateway in another process, which owns the store and so is the one judge of repeats. */
public final class RemoteSink implements LogSink, AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private final HttpClient http;
    private final URI gateway;
    private final @Nullable Credentials credentials;

    /** @param trust null trusts what the JDK does */
    public RemoteSink(URI gateway, @Nullable Credentials credentials, @Nullable SSLContext trust) {
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(Duration.ofSeconds(10));
        http = (trust == null ? client : client.sslContext(trust)).build();
        this.gateway = gateway;
        this.credentials = credentials;
    }

    @Override
    public Delivery.Outcome deliver(List<Delivery> logs) {
        try {
            HttpRequest.Builder request = HttpRequest.newBuilder(
                            URI.create(gateway.toString().replaceFirst("/+$", "") + DeliveryFormat.PATH))
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/x-ndjson")
                    .POST(HttpRequest.BodyPublishers.ofByteArray(DeliveryFormat.write(logs)));
            if (credentials != null) {
                request.header("Authorization", credentials.header());
            }
            HttpResponse<byte[]> response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            if (response.statusCode() != 200) {
                String text = new String(response.body(), StandardCharsets.UTF_8);
                throw failure(response.statusCode(), "answered " + text.substring(0, Math.min(text.length(), 500)));
            }
            return DeliveryFormat.readReply(response.body());
        } catch (IOException e) {
            throw failure(503, "cannot be reached: " + e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw failure(503, "was not waited for");
        }
    }

    private RequestException failure(int status, String problem) {
        return new RequestException(status, "exception", "the gateway at " + gateway + " " + problem);
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
