package dev.logbridge.platform.tenant;

import java.time.Duration;

/** Told what each tenant does, on the thread that does it. */
public interface TenantObserver {
    enum Outcome {
        ANSWERED,
        CANCELLED,
        /** It ran out of the tenant's time or memory. */
        LIMITED,
        FAILED
    }

    /** @param waited for the turn that it was sent in */
    record Statement(String tenant, String text, Duration waited, Duration ran, Outcome outcome) {}

    void onWait(String tenant, Duration waited, boolean granted);

    void onStatement(Statement statement);

    void onIngest(String tenant, long bytes);
}
