package dev.logbridge.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Secrets;
import dev.logbridge.gateway.config.ConfigFile;
import dev.logbridge.gateway.http.Route;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A gateway in this JVM, and clients of it. */
public final class TestGateway implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String KEY = Secrets.newKey();

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Gateway gateway;

    public record Answer(int status, String text, HttpHeaders headers) {
        public JsonNode json() {
            return Json.parse(text.getBytes(StandardCharsets.UTF_8)).node();
        }

        public String at(String pointer) {
            return json().at(pointer).asText();
        }

        /** Whether the upstream alone has answered. */
        public boolean isUpstreams() {
            return headers.allValues("X-Logbridge-Backend").contains("elasticsearch");
        }
    }

    /** In the settings, {@code KEY} stands for the hash of the key that {@link #as} sends. */
    public TestGateway(Path data, String settings) {
        gateway = Gateway.start(ConfigFile.parse(
                "port: 0\ndata: " + data + "\n" + settings.replace("KEY", '"' + Secrets.hashKey(KEY) + '"')));
    }

    public Services services() {
        return gateway.services();
    }

    public List<Route> routes() {
        return gateway.routes();
    }

    public URI url() {
        return gateway.url();
    }

    public Client as(String keyName) {
        return new Client(new Credentials(Credentials.Scheme.API_KEY, keyName, KEY).header());
    }

    /** @param authorization empty sends none */
    public Client sending(String authorization) {
        return new Client(authorization);
    }

    public static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("Gave up waiting until " + what);
            }
            Thread.sleep(20);
        }
    }

    public final class Client {
        private final String authorization;

        private Client(String authorization) {
            this.authorization = authorization;
        }

        public Answer send(String line) {
            return send(line, "");
        }

        /** @param body JSON with single quotes */
        public Answer send(String line, String body) {
            return sendBytes(line, body.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
        }

        /** For set-up steps. */
        public Answer require(String line, String body) {
            Answer answer = send(line, body);
            if (answer.status() >= 300 || answer.text().contains("\"errors\":true")) {
                throw new AssertionError(line + " gave " + answer.text());
            }
            return answer;
        }

        /** @param line a method and a target */
        public Answer sendBytes(String line, byte[] body, String... headers) {
            String[] parts = line.split(" ", 2);
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + parts[1]))
                    .timeout(PATIENCE)
                    .header("Content-Type", "application/json")
                    .method(parts[0], HttpRequest.BodyPublishers.ofByteArray(body));
            if (!authorization.isEmpty()) {
                request.header("Authorization", authorization);
            }
            for (int i = 0; i < headers.length; i += 2) {
                request.setHeader(headers[i], headers[i + 1]);
            }
            try {
                HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
                return new Answer(response.statusCode(), response.body(), response.headers());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            }
        }
    }

    @Override
    public void close() {
        http.shutdownNow();
        gateway.close();
    }
}
