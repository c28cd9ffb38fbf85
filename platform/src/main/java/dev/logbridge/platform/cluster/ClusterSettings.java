package dev.logbridge.platform.cluster;

import dev.logbridge.platform.PlatformSettings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway must know before it can read the stored topology.
 *
 * @param replicas the first shard's other servers; a database that is made with any is replicated
 * @param address how other gateways reach this one, or null if it is the only one
 * @param failover how long an owner may be silent before another gateway takes its place
 */
public record ClusterSettings(List<URI> replicas, @Nullable URI address, Duration failover) {
    public static final ClusterSettings ALONE = new ClusterSettings(List.of(), null, Duration.ofSeconds(10));

    public ClusterSettings {
        replicas = List.copyOf(replicas);
    }

    List<URI> seeds(PlatformSettings settings) {
        return Stream.concat(Stream.of(settings.server()), replicas.stream())
                .distinct()
                .toList();
    }

    /** How long an owner answers without hearing that it still is one. */
    Duration lease() {
        return failover.dividedBy(4);
    }
}
