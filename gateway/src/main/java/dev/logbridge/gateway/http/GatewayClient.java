package dev.logbridge.gateway.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.access.Credentials;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Calls a gateway in another process. */
public final class GatewayClient implements AutoCloseable {
    private final HttpClient http;
    private final URI url;
    private final @Nullable Credentials credentials;

    /** @param trust null trusts what the JDK does */
    public GatewayClient(URI url, @Nullable Credentials credentials, @Nullable SSLContext trust) {
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(Duration.ofSeconds(10));
        http = (trust == null ? client : client.sslContext(trust)).build();
        this.url = url;
        this.credentials = credentials;
    }

    public URI url() {
        return url;
    }

    public byte[] post(String path, byte[] body, Duration timeout) {
        return send("POST", path, body, timeout);
    }

    /** Gives the body of a 200, and fails with any other status, or with 503 if there is no reply. */
    public byte[] send(String method, String path, byte[] body, Duration timeout) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(url.toString().replaceFirst("/+$", "") + path))
                .timeout(timeout)
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        if (credentials != null) {
            request.header("Authorization", credentials.header());
        }
        try {
            HttpResponse<byte[]> response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            if (response.statusCode() != 200) {
                throw failure(
                        response.statusCode(), "answered " + response.statusCode() + " " + reason(response.body()));
            }
            return response.body();
        } catch (IOException e) {
            throw failure(503, "cannot be reached: " + e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw failure(503, "was not waited for");
        }
    }

    private static String reason(byte[] reply) {
        try {
            JsonNode error = Json.MAPPER.readTree(reply).path("error");
            return error.path("reason").asText(error.asText());
        } catch (IOException _) {
            return "with something other than JSON";
        }
    }

    private RequestException failure(int status, String problem) {
        return new RequestException(status, "exception", "the gateway at " + url + " " + problem);
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
