package dev.logbridge.platform.store;

import dev.logbridge.platform.Metadata;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What has been declared for all namespaces of a tenant, those to come included. */
public final class Placements {
    private static final String TABLES = "platform.tenant.table";
    private static final String RETENTION = "platform.tenant.retention";

    /** Starts the names of a data stream's namespaces. */
    private static final String STREAM = ".ds-";

    private final Metadata metadata;

    public record Settings(@Nullable String table, @Nullable Integer retentionDays) {}

    Placements(Metadata metadata) {
        this.metadata = metadata;
    }

    public static String tenantOf(String namespace) {
        String family = Catalog.family(namespace);
        return family.startsWith(STREAM) ? family.substring(STREAM.length()) : family;
    }

    Optional<String> table(String tenant) {
        return metadata.get(TABLES, tenant);
    }

    Optional<Duration> retention(String tenant) {
        return metadata.get(RETENTION, tenant).map(days -> Duration.ofDays(Long.parseLong(days)));
    }

    /** What makes these the settings, and leaves other tenants with none. */
    public List<Metadata.Change> changesTo(Map<String, Settings> wanted) {
        var changes = new ArrayList<Metadata.Change>();
        addChanges(TABLES, wanted, Settings::table, changes);
        addChanges(RETENTION, wanted, Settings::retentionDays, changes);
        return changes;
    }

    private void addChanges(
            String kind,
            Map<String, Settings> wanted,
            Function<Settings, @Nullable Object> part,
            List<Metadata.Change> changes) {
        var tenants = new TreeSet<>(wanted.keySet());
        tenants.addAll(metadata.list(kind).keySet());
        for (String tenant : tenants) {
            Settings settings = wanted.get(tenant);
            Object value = settings == null ? null : part.apply(settings);
            changes.add(new Metadata.Change(kind, tenant, value == null ? null : Objects.toString(value)));
        }
    }
}
