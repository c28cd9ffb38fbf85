package dev.logbridge.gateway.importer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.access.Credentials;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Sends batches to the gateway. Only a 429 is retried: after any other failure the batch may have been stored. */
final class BulkClient implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final int MAX_ATTEMPTS = 100;

    record Item(long line, byte[] bytes) {}

    record Rejection(long line, String reason) {}

    private final HttpClient http;
    private final @Nullable Credentials credentials;
    private final URI server;
    private final String base;
    private final String bulkQuery;

    BulkClient(ImportOptions options) {
        String index = options.index();
        String pipeline = options.pipeline();
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(Duration.ofSeconds(10));
        http = (options.trust() == null ? client : client.sslContext(options.trust())).build();
        credentials = options.credentials();
        server = options.url();
        base = server.toString().replaceFirst("/+$", "") + (index == null ? "" : "/" + encode(index));
        bulkQuery =
                "?filter_path=items.*.status,items.*.error" + (pipeline == null ? "" : "&pipeline=" + encode(pipeline));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    List<Rejection> send(List<Item> batch) {
        ByteBuffer body = ByteBuffer.allocate(
                batch.stream().mapToInt(item -> item.bytes().length).sum());
        batch.forEach(item -> body.put(item.bytes()));
        HttpResponse<byte[]> response = post("/_bulk" + bulkQuery, body.array());
        int status = response.statusCode();
        JsonNode reply = parse(response);
        if (status == 400 || status == 413) {
            // The whole request was refused for one of its items. Halving finds it.
            int half = batch.size() / 2;
            return half == 0
                    ? List.of(new Rejection(batch.getFirst().line(), reason(reply.path("error"))))
                    : Stream.concat(
                                    send(batch.subList(0, half)).stream(),
                                    send(batch.subList(half, batch.size())).stream())
                            .toList();
        }
        JsonNode items = reply.path("items");
        if (status != 200 || items.size() != batch.size()) {
            throw new ImportException(server + " answered " + status + " " + reason(reply.path("error")));
        }
        var rejections = new ArrayList<Rejection>();
        var postponed = new ArrayList<Item>();
        for (int i = 0; i < batch.size(); i++) {
            JsonNode error = items.get(i).findValue("error");
            if (items.get(i).findPath("status").asInt() == 429) {
                postponed.add(batch.get(i));
            } else if (error != null) {
                rejections.add(new Rejection(batch.get(i).line(), reason(error)));
            }
        }
        if (!postponed.isEmpty() && postponed.size() < batch.size()) {
            rejections.addAll(send(postponed));
        } else if (!postponed.isEmpty()) {
            throw new ImportException(server + " answered 429 " + reason(items.findPath("error")));
        }
        return rejections;
    }

    /** So that a search finds the logs as soon as the command ends. */
    void refresh() {
        post("/_refresh", new byte[0]);
    }

    /** The usual time fields that the target holds as text. None if the caller may not ask. */
    List<String> timeFieldsThatAreText() {
        return parse(post("/_field_caps?fields=@timestamp,timestamp", new byte[0]))
                .path("fields")
                .propertyStream()
                .filter(field -> field.getValue().has("text"))
                .map(Map.Entry::getKey)
                .toList();
    }

    private JsonNode parse(HttpResponse<byte[]> response) {
        try {
            return Json.MAPPER.readTree(response.body());
        } catch (IOException _) {
            throw new ImportException(
                    server + " answered " + response.statusCode() + " with something other than JSON");
        }
    }

    private static String reason(JsonNode error) {
        String own = error.isTextual() ? error.asText() : error.path("reason").asText();
        return error.has("caused_by") ? own + ": " + reason(error.get("caused_by")) : own;
    }

    private HttpResponse<byte[]> post(String path, byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + path))
                .timeout(TIMEOUT)
                .header("Content-Type", "application/x-ndjson")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        if (credentials != null) {
            request.header("Authorization", credentials.header());
        }
        try {
            for (int attempt = 1; ; attempt++) {
                HttpResponse<byte[]> response = http.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
                if (response.statusCode() == 401) {
                    throw new ImportException(server + " needs valid credentials: set LOGBRIDGE_API_KEY, or"
                            + " LOGBRIDGE_USER and LOGBRIDGE_PASSWORD");
                }
                if (response.statusCode() != 429 || attempt == MAX_ATTEMPTS) {
                    return response;
                }
                long asked = response.headers()
                        .firstValue("Retry-After")
                        .filter(seconds -> seconds.matches("\\d{1,6}"))
                        .map(Long::parseLong)
                        .orElse(0L);
                Thread.sleep(Math.max(1000 * asked, Math.min(100L * attempt, 3000)));
            }
        } catch (ConnectException _) {
            throw new ImportException("nothing answers at " + server + "; start `logbridge serve`, or give --url");
        } catch (SSLHandshakeException e) {
            throw new ImportException("cannot trust " + server + "; give --ca-cert: " + e.getMessage());
        } catch (IOException e) {
            throw new ImportException("lost the connection to " + server + ": " + e.getMessage());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new ImportException("interrupted");
        }
    }

    @Override
    public void close() {
        http.close();
    }
}
