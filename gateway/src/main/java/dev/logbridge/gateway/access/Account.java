package dev.logbridge.gateway.access;

import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.List;

/** A caller whose rights are written in the configuration. */
public record Account(String name, List<Grant> grants, boolean monitor) implements Caller {
    /** The sender of a request that needs no credentials. */
    public static final Account NOBODY = new Account("_anonymous", List.of(), false);

    public static final String NAME_RULE = "a name has no colon or control character, and does not start with _";

    /** @param pattern of index names, in which only {@code *} is special */
    public record Grant(Right right, String pattern) {}

    public Account {
        grants = List.copyOf(grants);
    }

    public static boolean isValidName(String name) {
        return name.matches("(?!_)[^:\\p{Cntrl}]+");
    }

    @Override
    public boolean may(Right right, String index) {
        for (Grant grant : grants) {
            if (grant.right().includes(right) && Wildcards.matches(grant.pattern(), index)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean mayMonitor() {
        return monitor || mayManage();
    }

    /** A template or a pipeline can reach any index, so nothing less will do. */
    @Override
    public boolean mayManage() {
        return grants.contains(new Grant(Right.ADMIN, "*"));
    }
}
