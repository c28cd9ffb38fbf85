package dev.logbridge.gateway.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.PlatformSettings;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads settings from YAML. An unknown key is an error, so that a misspelt one cannot go unnoticed. */
public final class ConfigFile {
    public static final String PASSWORD_VARIABLE = "LOGBRIDGE_CLICKHOUSE_PASSWORD";

    private static final PlatformSettings STORE_DEFAULTS = PlatformSettings.defaults(URI.create(""), "", "", "");

    private static final YamlFile YAML = new YamlFile("configuration");

    private ConfigFile() {}

    public static Config parse(String yaml) {
        return parse(yaml, Map.of());
    }

    /** @param overrides values from the command line, by dotted key */
    public static Config read(@Nullable Path file, Map<String, String> overrides) {
        return parse(file == null ? "" : YAML.read(file), overrides);
    }

    private static Config parse(String yaml, Map<String, String> overrides) {
        try {
            ObjectNode root = Json.MAPPER.createObjectNode();
            expand(YAML.parse(yaml), root);
            overrides.forEach((key, value) -> parentOf(root, key).put(lastName(key), value));
            return config(new JsonValue(root, "").object());
        } catch (RequestException e) {
            throw new StartupException("Invalid configuration: " + e.reason());
        }
    }

    /** Makes {@code a.b: 1} mean the same as the nested form, as it does in elasticsearch.yml. */
    private static void expand(JsonNode from, ObjectNode into) {
        for (Map.Entry<String, JsonNode> entry : from.properties()) {
            String key = entry.getKey();
            if (entry.getValue().isObject()) {
                expand(entry.getValue(), parentOf(into, key + "."));
            } else if (parentOf(into, key).replace(lastName(key), entry.getValue()) != null) {
                throw RequestException.parsing("[" + key + "] is set twice");
            }
        }
    }

    private static ObjectNode parentOf(ObjectNode root, String dottedKey) {
        String[] names = dottedKey.split("\\.", -1);
        ObjectNode node = root;
        for (int i = 0; i < names.length - 1; i++) {
            if (node.hasNonNull(names[i]) && !node.get(names[i]).isObject()) {
                throw RequestException.parsing("[" + names[i] + "] is set both as a value and as a section");
            }
            node = node.withObjectProperty(names[i]);
        }
        return node;
    }

    private static String lastName(String dottedKey) {
        return dottedKey.substring(dottedKey.lastIndexOf('.') + 1);
    }

    private static Config config(JsonObject root) {
        Config.ClickHouse clickHouse = section(root, "clickhouse", ConfigFile::clickHouse);
        var config = new Config(
                root.text("host", "127.0.0.1"),
                (int) within(root, "port", 0, 65_535, 9200),
                convert(root, "data", Path::of).orElse(Path.of("data")),
                root.bool("allow_anonymous", false),
                root.get("publish_address").map(JsonValue::text).orElse(null),
                root.text("cluster_name", "logbridge"),
                convert(root, "es_version", Dialect::parse).orElse(Dialect.DEFAULT),
                (int) within(root, "max_buckets", 1, Integer.MAX_VALUE - 1, 65_535),
                duration(root, "slow_query_time", Duration.ofSeconds(5)),
                section(root, "tenants", tenants -> TenantsSection.read(tenants, clickHouse.url() == null)),
                section(root, "access", AccessSection::read),
                HttpSection.read(root),
                UpstreamSection.read(root),
                section(root, "kafka", KafkaSection::read).orElse(null),
                section(root, "cluster", ClusterSection::read),
                clickHouse,
                RegionsSection.read(root),
                section(root, "sql_views", views -> SqlViewsSection.read(views, clickHouse)),
                section(root, "engine", ConfigFile::engine),
                section(root, "store", ConfigFile::store));
        root.finish();
        return config;
    }

    private static Config.ClickHouse clickHouse(JsonObject section) {
        Optional<JsonValue> password = section.get("password");
        if (password.isPresent() && !password.get().node().isTextual()) {
            throw password.get().invalid("put the password in quotes, or YAML reads it as something else");
        }
        return new Config.ClickHouse(
                convert(section, "url", ConfigFile::serverUrl).orElse(null),
                section.text("user", "default"),
                section.text("password", Objects.requireNonNullElse(System.getenv(PASSWORD_VARIABLE), "")),
                section.text("database", "logbridge"));
    }

    public static URI serverUrl(String text) {
        if (text.contains("@")) {
            throw new IllegalArgumentException("credentials belong in clickhouse.user and clickhouse.password (or "
                    + PASSWORD_VARIABLE + "), not in the URL");
        }
        URI url = URI.create(text);
        if (!List.of("http", "https").contains(String.valueOf(url.getScheme()))
                || url.getAuthority() == null
                || url.getQuery() != null) {
            throw new IllegalArgumentException("expected ClickHouse's HTTP address, such as http://localhost:8123");
        }
        return url;
    }

    private static Config.Engine engine(JsonObject section) {
        return new Config.Engine(
                convert(section, "library", Path::of).orElse(null),
                section.bool("system_logs", false),
                convert(section, "backups", Path::of).orElse(null));
    }

    private static Config.Store store(JsonObject section) {
        return new Config.Store(
                within(section, "queue_bytes", 1, Long.MAX_VALUE, STORE_DEFAULTS.queueBytes()),
                (int) within(section, "column_budget", 0, 4096, STORE_DEFAULTS.columnBudget()),
                within(section, "column_cache_bytes", 1 << 20, Long.MAX_VALUE, STORE_DEFAULTS.columnCacheBytes()),
                within(section, "source_cache_bytes", 0, Long.MAX_VALUE, STORE_DEFAULTS.sourceCacheBytes()),
                section(
                        section,
                        "optimisations",
                        switches -> Arrays.stream(Optimisation.values())
                                .filter(each -> switches.bool(each.name().toLowerCase(Locale.ROOT), true))
                                .collect(Collectors.toSet())),
                section.bool("eager_tuning", false));
    }

    static <T> T section(JsonObject parent, String key, Function<JsonObject, T> reader) {
        JsonObject section = parent.get(key)
                .orElseGet(() -> new JsonValue(Json.MAPPER.createObjectNode(), key))
                .object();
        T result = reader.apply(section);
        section.finish();
        return result;
    }

    /** Reads a list of sections. */
    static <T> List<T> entries(JsonObject parent, String key, Function<JsonObject, T> reader) {
        Optional<JsonValue> list = parent.get(key);
        if (list.isPresent() && !list.get().isArray()) {
            throw list.get().invalid("expected a list, each entry starting with a dash");
        }
        return list.map(JsonValue::array).orElse(List.of()).stream()
                .map(value -> {
                    if (!value.isObject()) {
                        throw value.invalid("expected lines of the form `key: value`");
                    }
                    JsonObject entry = value.object();
                    T result = reader.apply(entry);
                    entry.finish();
                    return result;
                })
                .toList();
    }

    /** What is an expression in a URL would silently match nothing here. */
    static List<String> patterns(JsonValue value) {
        for (String pattern : value.texts()) {
            if (!pattern.matches("[^-_,?/\\s\\p{Lu}][^,?/\\s\\p{Lu}]*")) {
                throw value.invalid("[" + pattern + "] can match no index: write a list of lower-case names, in which"
                        + " only * is special");
            }
        }
        return value.texts();
    }

    static Duration duration(JsonObject section, String key, Duration fallback) {
        return section.get(key)
                .map(value -> TimeValue.parse(value.text(), value.path()))
                .orElse(fallback);
    }

    static long within(JsonObject section, String key, long least, long most, long fallback) {
        return section.get(key)
                .map(value -> {
                    long number = value.longValue();
                    if (number < least || number > most || number != value.number()) {
                        throw value.invalid("expected a whole number from " + least + " to " + most + " but found ["
                                + value.text() + "]");
                    }
                    return number;
                })
                .orElse(fallback);
    }

    static <T> Optional<T> convert(JsonObject section, String key, Function<String, T> parser) {
        return section.get(key).map(value -> {
            try {
                return parser.apply(value.text());
            } catch (IllegalArgumentException e) {
                throw value.invalid(String.valueOf(e.getMessage()));
            }
        });
    }
}
