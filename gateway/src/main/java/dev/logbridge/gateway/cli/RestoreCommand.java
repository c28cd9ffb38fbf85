package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.Restore;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.config.ConfigFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Fills an empty store from a backup. Start the gateway afterwards.")
final class RestoreCommand implements Callable<Integer> {
    private final Map<String, String> overrides = new HashMap<>();

    @Parameters(paramLabel = "NAME", description = "The name that the backup was given.")
    private String name = "";

    @Option(names = "--config", paramLabel = "FILE", description = "The gateway's file of settings.")
    private @Nullable Path configFile;

    @Option(names = "--data", paramLabel = "DIR", description = "The embedded engine's folder. Default: ./data.")
    void data(String value) {
        overrides.put("data", value);
    }

    @Option(names = "--backups", paramLabel = "DIR", description = "Its folder of backups. Default: DATA/backups.")
    void backups(String value) {
        overrides.put("engine.backups", value);
    }

    @Option(names = "--clickhouse", paramLabel = "URL", description = "The HTTP address of an existing ClickHouse.")
    void clickHouse(String value) {
        overrides.put("clickhouse.url", value);
    }

    @Override
    public Integer call() {
        Config config = ConfigFile.read(configFile, overrides);
        if (config.clickHouse().url() != null && overrides.containsKey("engine.backups")) {
            throw new StartupException("--backups is for the embedded engine; a server reads its backups.allowed_path");
        }
        Restore.run(config, name);
        System.out.println("Restored " + name);
        return 0;
    }
}
