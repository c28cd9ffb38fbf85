package dev.logbridge.gateway.migration.routing;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The sender of writes that were routed to ClickHouse by the names in the request. A pipeline or a script may choose
 * other names, so routing has its say on each name again.
 */
final class RoutedWriter implements Caller {
    private final Caller sender;
    private final Function<String, Optional<RequestException>> objection;
    private final Map<String, Optional<RequestException>> judged = new ConcurrentHashMap<>();

    RoutedWriter(Caller sender, Function<String, Optional<RequestException>> objection) {
        this.sender = sender;
        this.objection = objection;
    }

    @Override
    public void admitWrite(String name) {
        // Routing goes by the whole catalog, and not by the sender's part of it.
        Optional<RequestException> refusal =
                judged.computeIfAbsent(name, _ -> Clearance.UNRESTRICTED.run(() -> objection.apply(name)));
        if (refusal.isPresent()) {
            throw refusal.get();
        }
    }

    @Override
    public String name() {
        return sender.name();
    }

    @Override
    public boolean may(Right right, String index) {
        return sender.may(right, index);
    }

    @Override
    public boolean mayReplace(String index) {
        return sender.mayReplace(index);
    }

    @Override
    public void expect(Collection<String> indices) {
        sender.expect(indices);
    }

    @Override
    public boolean mayMonitor() {
        return sender.mayMonitor();
    }

    @Override
    public boolean mayManage() {
        return sender.mayManage();
    }
}
