package dev.logbridge.platform.tenant;

import java.time.Duration;

/** Told what each tenant does, on the thread that does it. */
public interface TenantObserver {
    enum Outcome {
        ANSWERED,
        CANCELLED,
        /** It found the queue full, or ran out of time or memory. */
        LIMITED,
        FAILED
    }

    /** @param ran zero if it never had a turn */
    record Query(String tenant, String statement, Duration waited, Duration ran, Outcome outcome) {}

    void onQuery(Query query);

    void onIngest(String tenant, long bytes);
}
