package dev.logbridge.gateway;

import dev.logbridge.gateway.config.Config;
import dev.logbridge.platform.Backups;
import dev.logbridge.platform.PlatformException;

/** Fills an empty store from a backup, while no gateway uses it. */
public final class Restore {
    private Restore() {}

    public static void run(Config config, String name) {
        try (var resources = new Resources()) {
            Backups.restore(Gateway.platformSettings(config, resources), name);
        } catch (PlatformException e) {
            throw new StartupException("Cannot restore [" + name + "]: " + e.getMessage(), e);
        }
    }
}
