package dev.logbridge.gateway.config;

import static dev.logbridge.gateway.config.ConfigFile.convert;
import static dev.logbridge.gateway.config.ConfigFile.duration;
import static dev.logbridge.gateway.config.ConfigFile.section;
import static dev.logbridge.gateway.config.ConfigFile.within;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.gateway.server.HttpSettings;
import dev.logbridge.gateway.server.Tls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/** Reads {@code http} and {@code tls}. */
final class HttpSection {
    private static final String PASSWORD_VARIABLE = "LOGBRIDGE_TLS_PASSWORD";

    private HttpSection() {}

    static HttpSettings read(JsonObject root) {
        Optional<Tls> tls = root.has("tls") ? Optional.of(section(root, "tls", HttpSection::tls)) : Optional.empty();
        return section(root, "http", http -> {
            Duration idle = duration(http, "idle_time", HttpSettings.DEFAULT.idleTime());
            if (idle.toMillis() <= 0) {
                throw http.require("idle_time").invalid("expected a time above zero, such as 10m");
            }
            int connections = (int) within(http, "max_connections", 1, 1 << 20, HttpSettings.DEFAULT.maxConnections());
            return new HttpSettings(connections, idle, tls.orElse(null));
        });
    }

    private static Tls tls(JsonObject tls) {
        Optional<JsonValue> given = tls.get("password");
        if (given.isPresent() && !given.get().node().isTextual()) {
            throw given.get().invalid("put the password in quotes, or YAML reads it as something else");
        }
        String password = tls.text("password", Objects.requireNonNullElse(System.getenv(PASSWORD_VARIABLE), ""));
        Optional<Path> keystore = convert(tls, "keystore", Path::of);
        Optional<Path> certificate = convert(tls, "certificate", Path::of);
        Optional<Path> key = convert(tls, "key", Path::of);
        if (keystore.isPresent() && certificate.isEmpty() && key.isEmpty()) {
            return new Tls.Keystore(keystore.get(), password);
        }
        if (keystore.isEmpty() && certificate.isPresent() && key.isPresent() && given.isEmpty()) {
            return new Tls.Pem(certificate.get(), key.get());
        }
        throw tls.value().invalid("expected either [certificate] and [key], or [keystore] and its [password]");
    }
}
