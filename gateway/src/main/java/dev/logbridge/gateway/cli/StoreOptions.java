package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.config.ConfigFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command finds the store. Options win over the configuration file, and are checked by the same code. */
final class StoreOptions {
    private final Map<String, String> overrides = new HashMap<>();

    @Option(names = "--config", paramLabel = "FILE", description = "The gateway's YAML file of settings.")
    private @Nullable Path configFile;

    @Option(names = "--data", paramLabel = "DIR", description = "The embedded engine's folder. Default: ./data.")
    void data(String value) {
        overrides.put("data", value);
    }

    @Option(names = "--clickhouse", paramLabel = "URL", description = "The HTTP address of an existing ClickHouse.")
    void clickHouse(String value) {
        overrides.put("clickhouse.url", value);
    }

    /** @param more the command's own options, by their keys in the file */
    Config read(Map<String, String> more) {
        var all = new HashMap<>(overrides);
        all.putAll(more);
        return ConfigFile.read(configFile, all);
    }
}
