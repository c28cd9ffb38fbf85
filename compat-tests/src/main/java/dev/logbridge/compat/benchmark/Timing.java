package dev.logbridge.compat.benchmark;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The timed requests of one row. The clock stops at the last byte of a reply, before the reply is parsed. */
final class Timing {
    private static final int CHECKED_SAMPLES = 3;

    private final Backend backend;
    private final List<Double> millis = new ArrayList<>();
    private final List<Measurement.Sample> samples = new ArrayList<>();
    private String failure = "";

    Timing(Backend backend) {
        this.backend = backend;
    }

    static HttpResponse<byte[]> send(Backend backend, Question question) {
        return backend.exchange(
                question.method(), question.target(), Map.of(), question.body().getBytes(StandardCharsets.UTF_8));
    }

    void time(Question question) {
        long started = System.nanoTime();
        HttpResponse<byte[]> response = send(backend, question);
        millis.add((System.nanoTime() - started) / 1e6);
        Answer answer = Backend.answer(response);
        failure = failure.isEmpty() ? failureOf(answer) : failure;
        if (samples.size() < CHECKED_SAMPLES && question.path().endsWith("search")) {
            samples.add(Measurement.Sample.of(question, answer));
        }
    }

    static String failureOf(Answer answer) {
        boolean failed = !answer.succeeded()
                || answer.body().path("responses").valueStream().anyMatch(response -> response.has("error"));
        return failed ? answer.body().findPath("reason").asText("status " + answer.status()) : "";
    }

    double totalMillis() {
        return millis.stream().mapToDouble(Double::doubleValue).sum();
    }

    Measurement median(Table table, String row) {
        List<Double> sorted = millis.stream().sorted().toList();
        double median = (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
        return new Measurement(table, row, median, failure, samples);
    }
}
