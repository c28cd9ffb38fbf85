package dev.logbridge.gateway.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.admin.StateClient;
import dev.logbridge.gateway.config.YamlFile;
import dev.logbridge.platform.admin.Step;
import java.io.Console;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "admin", description = "Takes a running cluster to the state that a YAML file declares.")
final class AdminCommand {
    private static final YamlFile YAML = new YamlFile("state");
    private static final Duration POLL = Duration.ofMillis(250);
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Command(description = "Prints the steps from what is there to what FILE declares. It changes nothing.")
    void plan(@Parameters(paramLabel = "FILE") Path file, @Mixin GatewayOptions gateway) {
        JsonNode state = read(file);
        print(new StateClient(gateway.connect()).plan(state));
    }

    @Command(description = "Stores FILE as the target, and waits while the gateway takes the steps.")
    void apply(
            @Parameters(paramLabel = "FILE") Path file,
            @Mixin GatewayOptions gateway,
            @Option(names = "--confirm", description = "Agree to the steps that destroy data.") boolean confirm)
            throws InterruptedException {
        JsonNode state = read(file);
        StateClient client = new StateClient(gateway.connect());
        List<Step> steps = client.plan(state);
        print(steps);
        boolean destroys = steps.stream().anyMatch(Step::destroysData);
        if (destroys && !confirm && !isConfirmedAtTerminal()) {
            throw new StartupException("Nothing was changed. To agree to destroying data, add --confirm.");
        }
        client.declare(state, destroys);
        await(client);
        if (!steps.isEmpty()) {
            out().println("Done.");
        }
    }

    private static void await(StateClient client) throws InterruptedException {
        for (long answered = System.nanoTime(); ; Thread.sleep(POLL)) {
            Optional<StateClient.Progress> progress = client.progress();
            if (progress.isEmpty()) {
                if (System.nanoTime() - answered > LONGEST_OUTAGE.toNanos()) {
                    throw new StartupException(
                            "The gateway no longer answers. The state is stored, and is taken up when one starts.");
                }
            } else if (progress.get().pending().isEmpty()) {
                return;
            } else if (!progress.get().failures().isEmpty()) {
                throw new StartupException("The state is stored, and the gateway keeps trying, but it could not "
                        + String.join("\nand could not ", progress.get().failures()));
            } else {
                answered = System.nanoTime();
            }
        }
    }

    private static boolean isConfirmedAtTerminal() {
        Console console = System.console();
        return console != null && console.isTerminal() && "yes".equals(console.readLine("Type yes to go on: "));
    }

    private void print(List<Step> steps) {
        if (steps.isEmpty()) {
            out().println("Nothing to do.");
        }
        steps.forEach(step -> out().println((step.destroysData() ? "! DESTROYS DATA: " : "- ") + step.description()));
    }

    private static JsonNode read(Path file) {
        JsonNode state = YAML.parse(YAML.read(file));
        if (state.isEmpty()) {
            throw new StartupException(
                    "The state file " + file + " is empty. To declare no tenants, write `tenants: {}`.");
        }
        return state;
    }

    private PrintWriter out() {
        return Objects.requireNonNull(spec).commandLine().getOut();
    }
}
