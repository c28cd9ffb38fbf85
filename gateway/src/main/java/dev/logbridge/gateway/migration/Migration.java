package dev.logbridge.gateway.migration;

import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.migration.copy.Origin;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.gateway.migration.routing.Administration;
import dev.logbridge.gateway.migration.routing.DualWrites;
import dev.logbridge.gateway.migration.routing.MigrationFront;
import dev.logbridge.gateway.migration.routing.Placer;
import dev.logbridge.gateway.migration.routing.Searches;
import dev.logbridge.gateway.migration.routing.Sides;
import dev.logbridge.gateway.migration.routing.Writes;
import dev.logbridge.gateway.migration.shadow.Report;
import dev.logbridge.gateway.migration.shadow.Shadow;
import dev.logbridge.gateway.migration.sync.Copies;
import dev.logbridge.gateway.migration.sync.CopyRoutes;
import dev.logbridge.gateway.migration.sync.Follower;
import dev.logbridge.gateway.migration.sync.Gaps;
import dev.logbridge.gateway.migration.sync.Ledger;
import dev.logbridge.gateway.migration.sync.Mirror;
import dev.logbridge.gateway.migration.sync.Readiness;
import dev.logbridge.gateway.migration.sync.Repairs;
import dev.logbridge.gateway.migration.sync.Traffic;
import dev.logbridge.gateway.server.Dispatcher;
import dev.logbridge.gateway.server.LocalCalls;
import dev.logbridge.gateway.upstream.Upstream;
import dev.logbridge.gateway.upstream.UpstreamAccess;
import dev.logbridge.gateway.upstream.UpstreamScreen;
import dev.logbridge.gateway.upstream.UpstreamSettings;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.tenant.Errand;
import dev.logbridge.translator.access.Caller;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.IndexCatalog;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/** Wires a migration into a gateway. Without an upstream, the gateway only takes copies. */
public final class Migration {
    private static final Duration SAVE_REPORT = Duration.ofSeconds(10);

    private final Services services;
    private final FlagStore flags;
    private final Ledger ledger;
    private final Gaps gaps;
    private final Copies copies;
    private final Traffic traffic = new Traffic();

    private Migration(Services services) {
        this.services = services;
        Metadata metadata = services.platform().metadata();
        flags = new FlagStore(metadata);
        ledger = new Ledger(metadata);
        gaps = new Gaps(metadata);
        copies = new Copies(services.platform(), services.catalog(), flags, ledger, gaps);
    }

    /** Call before the first request. */
    public static void install(Services services, Router router, Dispatcher dispatcher) {
        var migration = new Migration(services);
        Config.Upstream upstream = services.config().upstream();
        if (upstream == null) {
            migration.standAlone(router);
        } else {
            migration.standBefore(upstream.settings(), router, dispatcher);
        }
    }

    /** Anybody may now write to the copies, unseen. If the upstream comes back, they must not be made to match it. */
    private void standAlone(Router router) {
        if (!flags.current().all().isEmpty()) {
            ledger.update(ledger.names(), Ledger.Copy::asDiverged);
        }
        new CopyRoutes(copies, ledger, traffic, null, services.clock()).register(router);
    }

    private void standBefore(UpstreamSettings settings, Router router, Dispatcher dispatcher) {
        Clock clock = services.clock();
        IndexCatalog catalog = services.catalog();
        Upstream upstream = services.closeOnExit(new Upstream(settings));
        var local = new LocalCalls(dispatcher);
        var origin = new Origin(upstream.own(), services.dialect());
        var replica = new Replica(request -> Errand.upkeep().call(() -> local.answer(request, Caller.UNRESTRICTED)));
        var follower = new Follower(origin, copies, ledger, flags, catalog);
        var readiness = new Readiness(follower, ledger, gaps);
        var repairs = new Repairs(origin, replica, readiness, flags, clock);
        Report report = storedReport(repairs);
        services.documents().writer().beforeDelivery(this::noteOwnLog);

        new CopyRoutes(copies, ledger, traffic, follower, clock).register(router);
        var changes = new FlagChanges(flags, origin, replica, readiness, repairs, traffic, catalog, clock);
        new MigrationRoutes(flags, changes, new Status(flags, readiness, repairs), report, clock).register(router);
        services.closeOnExit(repairs).start(catalog);

        var access = new UpstreamAccess(upstream.relay(), services.dialect());
        dispatcher.screenWith(new Screen(flags, new UpstreamScreen(upstream.relay()), access));
        var sides = new Sides(upstream.relay(), local, access);
        var placer = new Placer(flags, readiness, catalog, sides);
        Shadow shadow = services.closeOnExit(new Shadow(upstream.own(), replica, gaps, report, clock));
        var mirror = new Mirror(origin, follower, copies, gaps, flags, clock);
        var writes = new Writes(
                placer,
                sides,
                new DualWrites(sides, placer, mirror, gaps, traffic, clock, settings.timeout()),
                flags,
                clock);
        dispatcher.standBehind(new MigrationFront(
                services.config(),
                sides,
                placer,
                traffic,
                new Searches(placer, sides, shadow, report),
                writes,
                new Administration(placer, sides, writes, follower, traffic)));
    }

    /** A log from Kafka never reaches Elasticsearch, so no repair may take it for a mistake. */
    private void noteOwnLog(Index index) {
        Flag flag = flags.current().of(index);
        if (flag.onlyClickHouse()) {
            flags.noteMissedWrite(flag, services.clock().instant());
        } else if (ledger.of(index.name()).filter(copy -> !copy.diverged()).isPresent()) {
            ledger.update(List.of(index.name()), Ledger.Copy::asDiverged);
        }
    }

    private Report storedReport(Repairs background) {
        Metadata metadata = services.platform().metadata();
        var report = new Report();
        report.load(metadata);
        background.every(SAVE_REPORT, () -> report.save(metadata));
        services.closeOnExit(() -> report.save(metadata));
        return report;
    }
}
