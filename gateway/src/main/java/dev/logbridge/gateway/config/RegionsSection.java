package dev.logbridge.gateway.config;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.gateway.access.Credentials;
import dev.logbridge.gateway.access.Trust;
import dev.logbridge.gateway.region.RegionSettings;
import dev.logbridge.translator.region.Region;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Reads {@code regions}. No error repeats a key. */
final class RegionsSection {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    private RegionsSection() {}

    static List<RegionSettings> read(JsonObject root) {
        List<RegionSettings> regions = ConfigFile.entries(root, "regions", RegionsSection::region);
        if (regions.size() > Region.MAX_REGIONS
                || regions.stream().map(RegionSettings::name).distinct().count() < regions.size()) {
            throw root.require("regions")
                    .invalid("expected at most " + Region.MAX_REGIONS + " regions, each with a name of its own");
        }
        return regions;
    }

    private static RegionSettings region(JsonObject entry) {
        JsonValue name = entry.require("name");
        if (!name.text().matches("[a-z0-9][a-z0-9_-]*")) {
            throw name.invalid("expected lower-case letters, digits, _ and -");
        }
        entry.require("url");
        URI url = ConfigFile.convert(entry, "url", RegionsSection::url).orElseThrow();
        String authorization = ConfigFile.convert(entry, "api_key", RegionsSection::authorization)
                .orElse(null);
        boolean isLoopback = url.getHost().matches("localhost|127(\\.\\d+){3}|\\[::1]");
        if (!entry.bool("allow_plain_http", false)
                && authorization != null
                && url.getScheme().equals("http")
                && !isLoopback) {
            throw entry.value().invalid("the key would travel unencrypted. Use https, or set allow_plain_http");
        }
        Duration timeout = ConfigFile.duration(entry, "timeout", DEFAULT_TIMEOUT);
        if (timeout.toMillis() < 1) {
            throw entry.require("timeout").invalid("expected a time above 0");
        }
        return new RegionSettings(
                name.text(),
                url,
                authorization,
                ConfigFile.convert(entry, "ca_file", file -> Trust.only(Path.of(file)))
                        .orElse(null),
                entry.bool("skip_unavailable", false),
                timeout);
    }

    private static URI url(String text) {
        if (!text.matches("https?://[^@?#\\s]+") || URI.create(text).getHost() == null) {
            throw new IllegalArgumentException(
                    "expected a gateway's address with no credentials in it, such as https://eu.example.com:9200");
        }
        return URI.create(text);
    }

    private static String authorization(String key) {
        try {
            return Credentials.fromEnvironment(Map.of("LOGBRIDGE_API_KEY", key))
                    .map(Credentials::header)
                    .orElseThrow(IllegalArgumentException::new);
        } catch (IllegalArgumentException _) {
            throw new IllegalArgumentException("expected the encoded key that `logbridge api-key` prints after ApiKey");
        }
    }
}
