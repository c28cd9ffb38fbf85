package dev.logbridge.gateway.migration.shadow;

import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.http.RawRequest;
import dev.logbridge.gateway.server.Target;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.QueryStringEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A read to put to both sides.
 *
 * @param patterns the flags, or in a replay the indices, that it is counted under
 */
public record Probe(Question question, HttpHeaders headers, Collection<String> patterns, boolean asynchronous) {
    /** Kibana writes its execution context, as {@code type:name:id}, after the id of the request. */
    private static final Pattern DASHBOARD =
            Pattern.compile("(?:application:dashboards?|[:;]dashboard:[^:;]*):([^;]+)");

    private static final Set<String> NOT_COMPARED =
            Set.of("wait_for_completion_timeout", "keep_on_completion", "keep_alive", "pretty");

    /** An asynchronous search is compared by its result, as a plain one. */
    public static Probe of(Question question, HttpHeaders headers, Collection<String> patterns) {
        return new Probe(question, headers, patterns, question.path().endsWith("/_async_search"));
    }

    Question comparable() {
        var target = new QueryStringEncoder(question.path().replaceFirst("/_async_search$", "/_search"));
        question.parameters().forEach((name, value) -> {
            if (!NOT_COMPARED.contains(name)) {
                target.addParam(name, value);
            }
        });
        return new Question(question.method(), target.toString(), question.body());
    }

    RawRequest request(Question asked) {
        HttpHeaders sent = headers.copy().remove("Accept-Encoding");
        String type = sent.get(
                "Content-Type",
                sent.get("Accept", "").contains("compatible-with") ? sent.get("Accept") : "application/json");
        sent.set("Content-Type", type.replace("x-ndjson", "json"));
        return new RawRequest(asked.method(), asked.target(), sent, asked.body().getBytes(StandardCharsets.UTF_8));
    }

    /** The indices at the start of the path. */
    public static String indices(Question question) {
        String first =
                Target.parse(question.target()).segments().stream().findFirst().orElse("_all");
        return first.startsWith("_") ? "_all" : first;
    }

    Optional<String> dashboard() {
        Matcher named = DASHBOARD.matcher(headers.get("X-Opaque-Id", ""));
        return named.find() ? Optional.of(named.group(1)) : Optional.empty();
    }
}
