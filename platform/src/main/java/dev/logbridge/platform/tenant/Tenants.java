package dev.logbridge.platform.tenant;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.logbridge.platform.store.Catalog;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The tenants of one gateway, and what each is using. */
public final class Tenants {
    /** The client has 64 connections, and writes and upkeep must always find one. */
    private static final int QUERIES_IN_FLIGHT = 48;

    private static final Pattern STREAM_MEMBER = Pattern.compile("\\.ds-(.+)-\\d{6}");
    private static final Duration FORGET_AFTER = Duration.ofDays(1);

    private final TenantSettings settings;
    private final TenantObserver observer;
    private final Turns turns;
    private final Turns writeTurns;
    private final Map<String, Tenant> groups = new HashMap<>();
    private final LoadingCache<String, Tenant> families;
    private final LoadingCache<String, Tenant> byNamespace =
            Caffeine.newBuilder().expireAfterAccess(FORGET_AFTER).build(this::find);

    public Tenants(TenantSettings settings, TenantObserver observer) {
        this.settings = settings;
        this.observer = observer;
        var bystanders = new Bystanders(System::nanoTime);
        turns = new Turns(QUERIES_IN_FLIGHT, settings.cores(), bystanders, System::nanoTime);
        // A batch keeps about two cores busy, one here and one in ClickHouse.
        writeTurns = new Turns(Integer.MAX_VALUE, Math.ceilDiv(settings.cores(), 2), bystanders, System::nanoTime);
        settings.groups().forEach(group -> groups.put(group.name(), create(group.name(), group.limits())));
        // A family lives for as long as one of its namespaces is remembered.
        families = Caffeine.newBuilder().weakValues().build(family -> create(family, settings.defaults()));
    }

    /** Namespaces of one tenant give the same object. */
    public IngestRate ingestRate(String namespace) {
        return of(namespace).ingest();
    }

    /** For one request. */
    public Errand newErrand() {
        return new Errand(this);
    }

    public int queriesInFlight() {
        return turns.running();
    }

    public int queriesWaiting() {
        return turns.waiting();
    }

    TenantObserver observer() {
        return observer;
    }

    Tenant of(String namespace) {
        return byNamespace.get(namespace);
    }

    private Tenant find(String namespace) {
        Matcher member = STREAM_MEMBER.matcher(namespace);
        String name = member.matches() ? member.group(1) : namespace;
        return settings.groups().stream()
                .filter(group -> group.covers().test(name))
                .findFirst()
                .map(group -> groups.get(group.name()))
                .orElseGet(() -> families.get(Catalog.family(name)));
    }

    private Tenant create(String name, TenantLimits limits) {
        return new Tenant(
                name,
                limits,
                new IngestRate(
                        name, limits.ingestBytesPerSecond(), System::nanoTime, bytes -> observer.onIngest(name, bytes)),
                turns.new Line(name, limits.queriesInFlight(), limits.queue(), true),
                writeTurns.new Line(name, Integer.MAX_VALUE, Integer.MAX_VALUE, false));
    }
}
