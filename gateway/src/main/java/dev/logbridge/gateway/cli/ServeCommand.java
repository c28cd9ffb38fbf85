package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.Gateway;
import dev.logbridge.gateway.config.Config;
import dev.logbridge.gateway.upstream.Upstream;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Starts the gateway and, unless --clickhouse is given, its own ClickHouse.")
final class ServeCommand implements Callable<Integer> {
    private final Map<String, String> overrides = new HashMap<>();

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Option(names = "--demo", description = "Load generated logs, and print a request to try.")
    private boolean demo;

    @Option(names = "--port", paramLabel = "PORT", description = "Default: 9200. 0 picks a free port.")
    void port(String value) {
        overrides.put("port", value);
    }

    @Option(names = "--host", paramLabel = "HOST", description = "The address to listen on. Default: 127.0.0.1.")
    void host(String value) {
        overrides.put("host", value);
    }

    @Option(
            names = "--es-version",
            paramLabel = "VERSION",
            description = "The Elasticsearch version to report and imitate, from 6.8 to 9. Default: 7.10.2.")
    void esVersion(String value) {
        overrides.put("es_version", value);
    }

    @Option(
            names = "--upstream",
            paramLabel = "URL",
            description = "An Elasticsearch that answers whatever is not migrated.")
    void upstream(String value) {
        overrides.put("upstream.url", value);
    }

    private Config config() {
        Config config = store.read(overrides);
        Config.Upstream upstream = config.upstream();
        if (upstream == null || !upstream.givesVersion()) {
            return config;
        }
        try (var server = new Upstream(upstream.settings())) {
            overrides.put("es_version", server.dialect().number());
        }
        return store.read(overrides);
    }

    @Option(names = "--allow-anonymous", description = "Permit listening beyond loopback with no authentication.")
    void allowAnonymous(boolean value) {
        overrides.put("allow_anonymous", Boolean.toString(value));
    }

    @Override
    public Integer call() throws InterruptedException {
        Gateway gateway = Gateway.start(config());
        Runtime.getRuntime().addShutdownHook(new Thread(gateway::close, "shutdown"));
        if (demo && gateway.isOwner() && !gateway.services().catalog().exists(Demo.INDEX)) {
            Demo.load(
                    gateway.services().documents().writer(),
                    gateway.services().clock().instant());
        }
        System.out.println("Logbridge is ready at " + gateway.url());
        if (demo) {
            System.out.print(Demo.invitation(gateway.url()));
        }
        Thread.currentThread().join();
        return 0;
    }
}
