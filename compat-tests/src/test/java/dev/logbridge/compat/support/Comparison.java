package dev.logbridge.compat.support;

import dev.logbridge.gateway.compare.Answer;
import dev.logbridge.gateway.compare.Question;
import dev.logbridge.gateway.compare.ReplyComparison;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The two servers of a differential test. */
public record Comparison(Backend elasticsearch, Backend logbridge) {
    /** Puts the same question to both. */
    public Verdict ask(Question question) {
        return ask(question, question, Map.of());
    }

    /** @param equivalent what Elasticsearch 7.10.2 is asked in place of a question that it would not understand */
    public Verdict ask(Question question, Question equivalent, Map<String, String> headers) {
        Answer expected = elasticsearch.send(equivalent, Map.of());
        Answer actual = logbridge.send(question, headers);
        return new Verdict(expected, actual, ReplyComparison.compare(equivalent, expected, actual, elasticsearch));
    }

    /** Runs an action on both at once. */
    public void onBoth(Consumer<Backend> action) {
        CompletableFuture<Void> reference =
                CompletableFuture.runAsync(() -> action.accept(elasticsearch), Thread::startVirtualThread);
        try {
            action.accept(logbridge);
        } finally {
            reference.join();
        }
    }
}
