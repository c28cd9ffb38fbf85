package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.Restore;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.config.Config;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Fills an empty store from a backup. Start the gateway afterwards.")
final class RestoreCommand implements Callable<Integer> {
    private final Map<String, String> overrides = new HashMap<>();

    @Parameters(paramLabel = "NAME", description = "The name that the backup was given.")
    private String name = "";

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Option(names = "--backups", paramLabel = "DIR", description = "Its folder of backups. Default: DATA/backups.")
    void backups(String value) {
        overrides.put("engine.backups", value);
    }

    @Override
    public Integer call() {
        Config config = store.read(overrides);
        if (config.clickHouse().url() != null && overrides.containsKey("engine.backups")) {
            throw new StartupException("--backups is for the embedded engine; a server reads its backups.allowed_path");
        }
        Restore.run(config, name);
        System.out.println("Restored " + name);
        return 0;
    }
}
