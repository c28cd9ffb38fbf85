package dev.logbridge.gateway.config;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.gateway.access.Trust;
import dev.logbridge.gateway.upstream.UpstreamSettings;
import dev.logbridge.platform.cluster.ClusterSettings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The settings under {@code cluster}. */
final class ClusterSection {
    /** Under this, an owner's lease would lapse between two renewals. */
    private static final Duration SHORTEST_FAILOVER = Duration.ofSeconds(3);

    private ClusterSection() {}

    static Config.Cluster read(JsonObject section) {
        var replicas = new ArrayList<URI>();
        for (JsonValue replica :
                section.get("replicas").map(JsonValue::oneOrMany).orElse(List.of())) {
            try {
                replicas.add(ConfigFile.serverUrl(replica.text()));
            } catch (IllegalArgumentException e) {
                throw replica.invalid(String.valueOf(e.getMessage()));
            }
        }
        Duration failover = ConfigFile.duration(section, "failover_time", ClusterSettings.ALONE.failover());
        if (failover.compareTo(SHORTEST_FAILOVER) < 0) {
            throw section.require("failover_time").invalid("expected at least 3s");
        }
        return new Config.Cluster(
                new ClusterSettings(
                        replicas,
                        ConfigFile.convert(section, "address", UpstreamSettings::address)
                                .orElse(null),
                        failover),
                ConfigFile.convert(section, "ca_certificate", file -> Trust.only(Path.of(file)))
                        .orElse(null));
    }
}
