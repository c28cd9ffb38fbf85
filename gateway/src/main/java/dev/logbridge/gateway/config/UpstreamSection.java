package dev.logbridge.gateway.config;

import static dev.logbridge.gateway.config.ConfigFile.convert;
import static dev.logbridge.gateway.config.ConfigFile.duration;
import static dev.logbridge.gateway.config.ConfigFile.section;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.gateway.access.Trust;
import dev.logbridge.gateway.upstream.UpstreamSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads {@code upstream}. */
final class UpstreamSection {
    private UpstreamSection() {}

    static Config.@Nullable Upstream read(JsonObject root) {
        if (!root.has("upstream")) {
            return null;
        }
        return section(root, "upstream", upstream -> {
            upstream.require("url");
            Duration timeout = duration(upstream, "timeout", UpstreamSettings.DEFAULT_TIMEOUT);
            if (timeout.toMillis() <= 0) {
                throw upstream.require("timeout").invalid("expected a time above zero, such as 5m");
            }
            var secrets = new HashMap<>(System.getenv());
            for (String key : List.of("user", "password", "api_key")) {
                upstream.get(key).ifPresent(value -> {
                    if (!value.node().isTextual()) {
                        throw value.invalid("put it in quotes, or YAML reads it as something else");
                    }
                    secrets.put(UpstreamSettings.VARIABLES + key.toUpperCase(Locale.ROOT), value.text());
                });
            }
            var settings = new UpstreamSettings(
                    convert(upstream, "url", UpstreamSettings::address).orElseThrow(),
                    UpstreamSettings.authorization(secrets),
                    convert(upstream, "ca_cert", path -> Trust.only(Path.of(path)))
                            .orElse(null),
                    timeout);
            return new Config.Upstream(settings, !root.has("es_version"));
        });
    }
}
