package dev.logbridge.gateway.config;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.gateway.access.Secrets;
import dev.logbridge.gateway.engine.Visitors;
import dev.logbridge.platform.SqlViews;
import java.util.HashSet;
import java.util.List;

/** Reads {@code sql_views}. */
final class SqlViewsSection {
    private static final int DEFAULT_PORT = 8123;

    private SqlViewsSection() {}

    static Config.SqlViews read(JsonObject section, Config.ClickHouse clickHouse) {
        var names = new HashSet<String>();
        List<Visitors.Reader> readers = ConfigFile.entries(section, "readers", entry -> {
            Visitors.Reader reader = reader(entry);
            if (!names.add(reader.name())) {
                throw entry.value().invalid("two readers are named [" + reader.name() + "]");
            }
            return reader;
        });
        if (clickHouse.url() != null && (!readers.isEmpty() || section.has("port"))) {
            throw section.value()
                    .invalid(
                            "[readers] and [port] are for the embedded engine. On a server of your own, grant a user SELECT on the views");
        }
        if (readers.isEmpty() && section.has("port")) {
            throw section.value().invalid("[port] is of no use without [readers]");
        }
        int port = (int) ConfigFile.within(section, "port", 1, 65_535, DEFAULT_PORT);
        boolean enabled = section.bool("enabled", !readers.isEmpty());
        return new Config.SqlViews(
                enabled,
                enabled && !readers.isEmpty()
                        ? new Visitors(port, clickHouse.database() + SqlViews.DATABASE_SUFFIX, readers)
                        : Visitors.NONE);
    }

    private static Visitors.Reader reader(JsonObject entry) {
        JsonValue hash = entry.require("key_hash");
        if (!Secrets.isKeyHash(hash.text())) {
            throw hash.invalid("expected what `logbridge api-key` prints");
        }
        try {
            return new Visitors.Reader(
                    entry.require("name").text(),
                    hash.text().substring(hash.text().indexOf(':') + 1),
                    ConfigFile.patterns(entry.require("read")));
        } catch (IllegalArgumentException e) {
            throw entry.value().invalid(String.valueOf(e.getMessage()));
        }
    }
}
