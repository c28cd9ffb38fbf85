package dev.logbridge.gateway.cli;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.StartupException;
import dev.logbridge.gateway.migration.copy.Backfill;
import dev.logbridge.gateway.migration.copy.Origin;
import dev.logbridge.gateway.migration.copy.Pause;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.migration.copy.SharedDefinitions;
import dev.logbridge.gateway.migration.copy.Topology;
import dev.logbridge.gateway.migration.flags.Flag;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "migrate",
        sortOptions = false,
        description = "Copies indices from Elasticsearch to a gateway, and verifies them. Run it again to resume.")
final class MigrateCommand implements Callable<Integer> {
    private static final Set<Integer> PASSING_TROUBLE = Set.of(429, 500, 502, 503, 504);
    private static final int ATTEMPTS = 8;

    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Parameters(paramLabel = "PATTERN", description = "An index or a data stream, in which * stands for any text.")
    private String pattern = "";

    @CommandLine.Mixin
    private BothSides sides = new BothSides();

    @Option(names = "--rate", paramLabel = "N", description = "The most logs to read in a second. Default: no limit.")
    private double rate;

    @Option(names = "--batch", paramLabel = "N", description = "Logs in one request. Default: ${DEFAULT-VALUE}.")
    private int batch = 5000;

    @Option(names = "--overwrite", description = "Drop writes to these indices that only Logbridge has.")
    private boolean overwrite;

    @Override
    public Integer call() {
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        if (!(rate >= 0) || batch < 1) {
            throw new CommandLine.ParameterException(command, "--rate and --batch must be above zero");
        }
        try (BothSides servers = sides) {
            Flag.checkPattern(pattern);
            return migrate(servers.origin(), servers.replica(), command.getOut(), command.getErr());
        } catch (RequestException e) {
            throw new StartupException(BothSides.printable(e.reason()));
        }
    }

    private int migrate(Origin origin, Replica replica, PrintWriter out, PrintWriter err) {
        var bar = new ProgressBar(err, System.console() != null);
        List<Topology.Remote> indices = patiently(origin::topology, bar).indices().values().stream()
                .filter(index -> index.matches(pattern))
                .sorted(Comparator.comparingLong(Topology.Remote::created))
                .toList();
        if (indices.isEmpty()) {
            throw new StartupException("No index or data stream in Elasticsearch matches [" + pattern + "]");
        }
        patiently(() -> SharedDefinitions.copy(origin, replica, pattern), bar)
                .forEach(failure -> bar.note("Warning: " + failure));
        long logs = 0;
        int failed = 0;
        for (int i = 0; i < indices.size(); i++) {
            Topology.Remote index = indices.get(i);
            if (index.closed()) {
                bar.note("Warning: [" + index.name() + "] is closed, and was not copied");
                continue;
            }
            String place = index.name() + " (" + (i + 1) + " of " + indices.size() + ")";
            try {
                Backfill.Outcome outcome = patiently(
                        () -> new Backfill(
                                        origin,
                                        replica,
                                        index,
                                        new Backfill.Options(batch, rate, overwrite),
                                        (phase, done, total) -> bar.show(
                                                done, total, phase.name().toLowerCase(Locale.ROOT) + " " + place))
                                .run(),
                        bar);
                bar.clear();
                out.printf(
                                Locale.ROOT,
                                "%s: verified %,d logs in %,d time slices, and corrected %,d%n",
                                index.name(),
                                outcome.logs(),
                                outcome.slices(),
                                outcome.mended())
                        .flush();
                logs += outcome.logs();
            } catch (RequestException e) {
                bar.note(index.name() + ": " + e.reason());
                failed++;
            }
        }
        out.printf(Locale.ROOT, "Verified %,d logs. Indices that failed: %d.%n", logs, failed)
                .flush();
        return failed == 0 ? 0 : 1;
    }

    /** Each attempt goes on from the last finished slice. Only attempts that get no further count towards giving up. */
    private static <T> T patiently(Supplier<T> work, ProgressBar bar) {
        long furthest = bar.advances();
        for (int attempt = 1; ; attempt++) {
            try {
                return work.get();
            } catch (RequestException e) {
                boolean expiredScroll = e.status() == 404 && e.reason().startsWith("No search context");
                if (bar.advances() != furthest) {
                    furthest = bar.advances();
                    attempt = 1;
                }
                if (attempt == ATTEMPTS || !(PASSING_TROUBLE.contains(e.status()) || expiredScroll)) {
                    throw e;
                }
                bar.note("Trying again: " + e.reason());
                Pause.of(Duration.ofMillis(125L << attempt));
            }
        }
    }
}
