package dev.logbridge.gateway.migration.shadow;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.server.Target;
import dev.logbridge.gateway.upstream.Endpoint;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Puts recorded requests to both sides. Only reads are sent, so a recording of any traffic changes nothing. */
public final class Replay {
    private static final Pattern READ = Pattern.compile(
            "(/[^/_][^/]*|/_all)?(/[^/_][^/]*|/_doc)?/(_search|_async_search|_msearch|_count|_field_caps|_terms_enum)");

    /** A recording's credentials are not used. */
    private static final Set<String> KEPT_HEADERS = Set.of("content-type", "accept", "x-opaque-id");

    private final Endpoint elasticsearch;
    private final Replica replica;
    private final Clock clock;
    private final Report report = new Report();
    private long sent;
    private long notReads;
    private long unanswered;

    public Replay(Endpoint elasticsearch, Replica replica, Clock clock) {
        this.elasticsearch = elasticsearch;
        this.replica = replica;
        this.clock = clock;
    }

    public void run(JsonObject recording) {
        String path = recording.require("path").text();
        String body = recording.get("body").map(Replay::text).orElse("");
        var question = new Question(
                recording.text("method", body.isEmpty() ? "GET" : "POST").toUpperCase(Locale.ROOT), wire(path), body);
        HttpHeaders headers = new DefaultHttpHeaders();
        recording
                .get("headers")
                .ifPresent(all -> all.object().rest().forEach((name, value) -> {
                    if (KEPT_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
                        headers.set(
                                name, value.text().replaceAll("\\p{Cc}", " ").strip());
                    }
                }));
        if (!READ.matcher(question.path()).matches()
                || !question.method().matches("GET|POST")
                || Target.parse(question.target()).params().containsKey("scroll")) {
            notReads++;
            return;
        }
        for (Question read : question.path().endsWith("/_msearch") ? question.searches() : List.of(question)) {
            Probe probe = Probe.of(read, headers, List.of(Probe.indices(read)));
            sent++;
            new Trial(probe, elasticsearch, replica.server(), elasticsearch, replica)
                    .run(clock.instant())
                    .ifPresentOrElse(finding -> report.add(probe, finding), () -> unanswered++);
        }
    }

    /** An array stands for the lines of a multi-search. */
    private static String text(JsonValue body) {
        if (body.isArray()) {
            return body.array().stream().map(line -> line.json() + "\n").collect(Collectors.joining());
        }
        return body.isObject() ? body.json() : body.text();
    }

    /** A path as a person would type it, with its other characters escaped. */
    private static String wire(String path) {
        return Pattern.compile("[^!-~]+")
                .matcher(path.startsWith("/") ? path : "/" + path)
                .replaceAll(text -> Endpoint.segment(text.group()).substring(1));
    }

    public Report report() {
        return report;
    }

    public String summary() {
        return String.format(
                Locale.ROOT,
                "Sent %,d reads, of which Elasticsearch failed %,d. Left out %,d requests that are not searches.%n",
                sent,
                unanswered,
                notReads);
    }
}
