package dev.logbridge.gateway.migration;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.access.Account;
import dev.logbridge.gateway.access.Authenticator;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.translator.access.Caller;
import java.util.Map;

/**
 * Keeps the large bodies of those whom the upstream does not know out of memory. It grants nothing. Until there is a
 * flag the upstream is only passed through, and {@code passing} judges.
 */
record Screen(FlagStore flags, Authenticator passing, Authenticator migrating) implements Authenticator {
    @Override
    public boolean acceptsBodyAtOnce(Map<String, String> headers) {
        return judge().acceptsBodyAtOnce(headers);
    }

    @Override
    public Caller authenticate(Map<String, String> headers) {
        try {
            return judge().authenticate(headers);
        } catch (RequestException e) {
            if (e.status() == 401) {
                throw e;
            }
            return Account.NOBODY;
        }
    }

    private Authenticator judge() {
        return flags.current().all().isEmpty() ? passing : migrating;
    }
}
