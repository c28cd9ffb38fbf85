package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.tenant.Errand;
import dev.logbridge.platform.tenant.IngestRate;
import dev.logbridge.translator.Failures;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Holds the writes of one request to their tenants' ingest rates, and to their share of the machine. */
final class Throttle {
    private static final long LARGE_BYTES = 256 << 10;

    private final List<PendingWrite> writes;
    private final @Nullable Namespace largest;

    private final Map<Namespace, IngestRate> rates = new HashMap<>();
    private final Map<IngestRate, Long> bytes = new LinkedHashMap<>();

    Throttle(List<PendingWrite> writes, ToLongFunction<PendingWrite> size) {
        this.writes = writes;
        var perNamespace = new HashMap<Namespace, long[]>();
        for (PendingWrite write : writes) {
            perNamespace.computeIfAbsent(write.namespace(), _ -> new long[1])[0] += size.applyAsLong(write);
        }
        long total = perNamespace.values().stream().mapToLong(sum -> sum[0]).sum();
        largest = total < LARGE_BYTES
                ? null
                : Collections.max(perNamespace.entrySet(), Comparator.comparingLong(each -> each.getValue()[0]))
                        .getKey();
        perNamespace.forEach((namespace, sum) -> Errand.current()
                .ingestRate(namespace)
                .ifPresent(rate -> {
                    rates.put(namespace, rate);
                    bytes.merge(rate, sum[0], Long::sum);
                }));
    }

    /** Small batches take no turn: they cost little, and wait for each other in a shared insert. */
    void inTurn(Runnable commit) {
        if (largest == null) {
            commit.run();
        } else {
            Errand.current().write(largest, commit);
        }
    }

    /** Fails unless every tenant may write. */
    List<PendingWrite> admitAll() {
        for (IngestRate rate : bytes.keySet()) {
            Duration delay = rate.delay();
            if (delay.isPositive()) {
                throw refusal(rate, delay);
            }
        }
        bytes.forEach(IngestRate::charge);
        return writes;
    }

    /** Returns the writes of the tenants that may write, and gives the rest their outcome. Fails if none may. */
    List<PendingWrite> admitSome(WriteOutcome[] outcomes) {
        var refusals = new LinkedHashMap<IngestRate, PlatformException>();
        bytes.forEach((rate, sum) -> {
            Duration delay = rate.tryCharge(sum);
            if (delay.isPositive()) {
                refusals.put(rate, refusal(rate, delay));
            }
        });
        if (refusals.isEmpty()) {
            return writes;
        }
        if (refusals.size() == bytes.size()) {
            throw refusals.firstEntry().getValue();
        }
        for (PendingWrite write : writes) {
            PlatformException refusal = refusals.get(rates.get(write.namespace()));
            if (refusal != null) {
                RequestException failure = Failures.of(refusal);
                outcomes[write.position()] = write.failed(failure);
            }
        }
        return writes.stream()
                .filter(write -> outcomes[write.position()] == null)
                .toList();
    }

    private static PlatformException refusal(IngestRate rate, Duration delay) {
        return PlatformException.overloaded(
                "rejected execution: the tenant [" + rate.tenant() + "] is over its ingest rate", delay);
    }
}
