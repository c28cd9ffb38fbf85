package dev.logbridge.compat.support;

import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.compare.Reference;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/** A server that speaks Elasticsearch's API. */
public final class Backend implements Reference {
    private static final Duration PATIENCE = Duration.ofMinutes(10);
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    private final URI url;

    public Backend(URI url) {
        this.url = url;
    }

    public URI url() {
        return url;
    }

    public Answer send(String method, String target) {
        return send(method, target, "");
    }

    public Answer send(String method, String target, String body) {
        return send(new Question(method, target, body), Map.of());
    }

    public Answer send(Question question, Map<String, String> headers) {
        byte[] body = question.body().getBytes(StandardCharsets.UTF_8);
        return answer(exchange(question.method(), question.target(), headers, body));
    }

    /** For set-up steps, whose failure is not what is being tested. */
    public Answer require(String method, String target, String body) {
        Answer answer = send(method, target, body);
        if (!answer.succeeded() || answer.body().path("errors").asBoolean()) {
            throw new IllegalStateException("%s %s%s gave %d %s"
                    .formatted(
                            method, url, target, answer.status(), answer.body().findPath("error")));
        }
        return answer;
    }

    @Override
    public Optional<Answer> ask(Question question) {
        return Optional.of(send(question, Map.of()));
    }

    public static Answer answer(HttpResponse<byte[]> response) {
        return Answer.of(
                response.statusCode(),
                response.headers().firstValue("content-type").orElse(""),
                new String(response.body(), StandardCharsets.UTF_8));
    }

    /** The bare exchange, with nothing parsed. The body is sent as JSON unless a header says otherwise. */
    public HttpResponse<byte[]> exchange(String method, String target, Map<String, String> headers, byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + escape(target)))
                .timeout(PATIENCE)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        if (body.length > 0) {
            request.header("Content-Type", "application/json");
        }
        headers.forEach(request::setHeader);
        try {
            return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new UncheckedIOException(method + " " + url + target + " failed", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted during " + method + " " + target, e);
        }
    }

    /** Case files write spaces, quotes and brackets as a person would. What is already escaped stays as it is. */
    private static String escape(String target) {
        var escaped = new StringBuilder();
        for (byte unit : target.getBytes(StandardCharsets.UTF_8)) {
            if (unit <= ' ' || "\"<>[\\]^`{|}#".indexOf(unit) >= 0) {
                escaped.append('%').append(HexFormat.of().toHexDigits(unit));
            } else {
                escaped.append((char) unit);
            }
        }
        return escaped.toString();
    }
}
