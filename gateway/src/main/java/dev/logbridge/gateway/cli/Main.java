package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.StartupException;
import picocli.CommandLine;

/** The {@code logbridge} command. */
@CommandLine.Command(
        name = "logbridge",
        description = "Answers the Elasticsearch API from ClickHouse.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        version = "Logbridge 0.1.0",
        subcommands = {
            ServeCommand.class,
            IngestCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            ImportCommand.class,
            MigrateCommand.class,
            ReplayCommand.class,
            AdminCommand.class,
            HashPasswordCommand.class,
            ApiKeyCommand.class
        })
public final class Main {
    private static final int SPARE_CARRIERS = 6;

    private Main() {}

    public static void main(String[] args) {
        // A virtual thread that computes keeps its carrier. With spare ones, the system shares out the processors,
        // and a short search does not wait for the end of another tenant's bulk.
        System.getProperties()
                .putIfAbsent(
                        "jdk.virtualThreadScheduler.parallelism",
                        Integer.toString(Runtime.getRuntime().availableProcessors() + SPARE_CARRIERS));
        System.exit(commandLine().execute(args));
    }

    public static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, _) -> {
                    if (!(failure instanceof StartupException)) {
                        throw failure;
                    }
                    command.getErr().println("logbridge: " + failure.getMessage());
                    return 1;
                });
    }
}
