package dev.logbridge.gateway.importer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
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
import java.util.stream.Stream;

/** Sends batches to the gateway. Only a 429 is retried: after any other failure the batch may have been stored. */
final class BulkClient implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final int MAX_ATTEMPTS = 100;

    record Item(long line, byte[] bytes) {}

    record Rejection(long line, String reason) {}

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10))
            .build();
    private final URI server;
    private final String base;
    private final String bulkQuery;

    BulkClient(ImportOptions options) {
        String index = options.index();
        String pipeline = options.pipeline();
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
        for (int i = 0; i < batch.size(); i++) {
            JsonNode error = items.get(i).findValue("error");
            if (error != null) {
                rejections.add(new Rejection(batch.get(i).line(), reason(error)));
            }
        }
        return rejections;
    }

    /** So that a search finds the logs as soon as the command ends. */
    void refresh() {
        post("/_refresh", new byte[0]);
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
        HttpRequest request = HttpRequest.newBuilder(URI.create(base + path))
                .timeout(TIMEOUT)
                .header("Content-Type", "application/x-ndjson")
                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                .build();
        try {
            for (int attempt = 1; ; attempt++) {
                HttpResponse<byte[]> response = http.send(request, HttpResponse.BodyHandlers.ofByteArray());
                if (response.statusCode() != 429 || attempt == MAX_ATTEMPTS) {
                    return response;
                }
                Thread.sleep(Math.min(100L * attempt, 3000));
            }
        } catch (ConnectException _) {
            throw new ImportException("nothing answers at " + server + "; start `logbridge serve`, or give --url");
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
