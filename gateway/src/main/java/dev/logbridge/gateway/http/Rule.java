package dev.logbridge.gateway.http;

import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;

/**
 * Who may call a route. Under the four rules about indices the handler runs for every known caller, and the catalog
 * shows it only the indices on which the caller has that right.
 */
public enum Rule {
    /** Needs no credentials, and sees no index. */
    PUBLIC(Right.ADMIN),
    /** Any known caller. The route tells of no index, and holds nothing of another caller's. */
    KNOWN(Right.ADMIN),
    DESCRIBE(Right.DESCRIBE),
    READ(Right.READ),
    WRITE(Right.WRITE),
    ADMIN(Right.ADMIN),
    /** Reads what all indices share. */
    MONITOR(Right.DESCRIBE),
    /** Changes what all indices share. */
    MANAGE(Right.ADMIN);

    private final Right purpose;

    Rule(Right purpose) {
        this.purpose = purpose;
    }

    /** The clearance to run the handler under. Fails if the caller may not use the route at all. */
    public Clearance admit(Caller caller) {
        var clearance = new Clearance(caller, purpose);
        if (this == MONITOR && !caller.mayMonitor()) {
            throw clearance.refusal("[monitor]");
        }
        if (this == MANAGE && !caller.mayManage()) {
            throw clearance.refusal("[admin] on every index");
        }
        return clearance;
    }
}
