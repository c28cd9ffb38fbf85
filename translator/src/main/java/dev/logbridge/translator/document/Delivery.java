package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.platform.tenant.Tenants;
import dev.logbridge.platform.write.Origin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A log from a stream that may deliver it again. It is written as a {@code create} in a bulk request would be.
 *
 * @param pipeline null leaves it to the index
 */
public record Delivery(
        Origin origin, String index, @Nullable String pipeline, byte[] source) {
    /** A log that will not be stored as things stand. {@code place} counts from 0 among those delivered together. */
    public record Refusal(int place, String reason) {}

    /** @param pauses by the name of a stream, how long it must rest because one of its tenants is over its rate */
    public record Outcome(List<Refusal> refusals, Map<String, Duration> pauses) {
        /** Charges the tenants for what was stored. Charging afterwards lets the other streams of a batch go on. */
        static Outcome of(List<Delivery> logs, List<WriteOutcome> outcomes, Tenants tenants) {
            record Flow(String stream, String index) {}
            var refusals = new ArrayList<Refusal>();
            var bytes = new HashMap<Flow, Long>();
            for (int place = 0; place < logs.size(); place++) {
                Delivery log = logs.get(place);
                switch (outcomes.get(place)) {
                    case WriteOutcome.Failed(var _, var _, RequestException failure) -> {
                        if (failure.status() == 429 || failure.status() == 503) {
                            throw failure;
                        }
                        refusals.add(new Refusal(place, failure.type() + ": " + reasons(failure)));
                    }
                    case WriteOutcome.Done done -> {
                        if (done.result() != WriteOutcome.Result.NOOP) {
                            var flow = new Flow(log.origin().stream().name(), done.index());
                            bytes.merge(flow, (long) log.source().length, Long::sum);
                        }
                    }
                }
            }
            bytes.forEach((flow, sum) -> tenants.ingestRate(flow.index()).charge(sum));
            var pauses = new HashMap<String, Duration>();
            for (Flow flow : bytes.keySet()) {
                Duration delay = tenants.ingestRate(flow.index()).delay();
                pauses.merge(flow.stream(), delay, BinaryOperator.maxBy(Duration::compareTo));
            }
            return new Outcome(refusals, pauses);
        }

        private static String reasons(RequestException failure) {
            RequestException cause = failure.cause();
            return cause == null ? failure.reason() : failure.reason() + ": " + reasons(cause);
        }
    }

    Write toWrite() {
        var action = new WriteAction(
                WriteKind.CREATE,
                index,
                WriteAction.DEFAULT_TYPE,
                null,
                "",
                pipeline,
                WriteCondition.NONE,
                0,
                WriteAction.Requirements.NONE,
                null);
        return Write.Put.of(action, source);
    }
}
