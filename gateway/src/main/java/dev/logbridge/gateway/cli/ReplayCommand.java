package dev.logbridge.gateway.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.importer.TextFile;
import dev.logbridge.gateway.migration.shadow.Replay;
import dev.logbridge.gateway.migration.shadow.ReportText;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        sortOptions = false,
        description = "Puts recorded reads to Elasticsearch and to a gateway, and reports how the answers agree.")
final class ReplayCommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "A JSON object on each line, with method, path, body and headers.")
    private Path file = Path.of("");

    @CommandLine.Mixin
    private BothSides sides = new BothSides();

    @Option(names = "--encoding", description = "Default: ${DEFAULT-VALUE}.")
    private Charset encoding = StandardCharsets.UTF_8;

    @Option(names = "--json", description = "Print the report as JSON.")
    private boolean json;

    @Override
    public Integer call() {
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        try (BothSides servers = sides;
                var lines = new TextFile(file, encoding)) {
            var replay = new Replay(servers.origin().server(), servers.replica(), Clock.systemUTC());
            int problems = 0;
            for (String line = lines.next(); line != null; line = lines.next()) {
                try {
                    lines.encodingProblem(line).ifPresent(problem -> {
                        throw RequestException.parsing(problem);
                    });
                    replay.run(Json.parse(line.getBytes(StandardCharsets.UTF_8)).object());
                } catch (RequestException e) {
                    command.getErr().println(BothSides.printable(file + ":" + lines.number() + ": " + e.reason()));
                    problems++;
                }
            }
            ObjectNode report = replay.report().toJson();
            command.getOut().print(json ? report.toPrettyString() + "\n" : ReportText.of(report) + replay.summary());
            command.getOut().flush();
            return problems > 0
                            || replay.report().hasProblems()
                            || report.path("shapes").isEmpty()
                    ? 1
                    : 0;
        } catch (IOException e) {
            throw new StartupException("Cannot read " + file + ": " + e, e);
        }
    }
}
