package dev.logbridge.compat.benchmark;

import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The benchmark's command line. Systems run one at a time. */
@Command(
        name = "logbridge benchmark",
        description = "Compares Logbridge with Elasticsearch 7.10.2 and OpenSearch, and prints Markdown tables.",
        subcommands = {
            CrowdBenchmark.class,
            DashboardBenchmark.class,
            ImportBenchmark.class,
            KafkaBenchmark.class,
            LimitsBenchmark.class,
            MigrationBenchmark.class,
            ClusterBenchmark.class,
            SoakBenchmark.class,
            TenantsBenchmark.class
        },
        showDefaultValues = true,
        sortOptions = false)
public final class Benchmark implements Callable<Integer> {
    private static final int SMALL_INDEX = 10_000;
    private static final Duration CLEAN_UP = Duration.ofSeconds(12);
    private static final long STARTED = System.nanoTime();

    @Option(names = "--logs", description = "Logs in the large index.")
    private int logs = 3_000_000;

    @Option(names = "--corpus", description = "One of ${COMPLETION-CANDIDATES}.")
    private Corpus.Kind kind = Corpus.Kind.SERVICE;

    @Option(names = "--seed", description = "Decides the logs and the requests.")
    private long seed = 1;

    @Option(names = "--systems", split = ",", description = "The systems to run. The others' saved results are shown.")
    private List<Contender> contenders = List.of(Contender.values());

    @Option(names = "--groups", split = ",", description = "What to measure.")
    private List<Table.Group> groups = List.of(Table.Group.values());

    @Option(
            names = "--keep",
            paramLabel = "DIR",
            description = "Keep the corpus, the loaded data and the results here. A later run that leaves out the"
                    + " ingest group starts from a copy of the loaded, untuned data.")
    private @Nullable Path keep;

    @Option(
            names = "--opensearch",
            paramLabel = "DIR",
            defaultValue = "${env:OPENSEARCH_HOME}",
            description = "An OpenSearch installation.")
    private @Nullable Path openSearch;

    @Option(names = "--peer-heap", description = "The heap of Elasticsearch and of OpenSearch.")
    private String peerHeap = "4g";

    @Option(names = "--jvm-option", description = "A further option for the gateway's JVM.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--config", paramLabel = "FILE", description = "Logbridge's configuration.")
    private @Nullable Path config;

    @Option(names = "--patience", description = "Multiplies the time spent on sampling slow requests.")
    private int patience = 1;

    @Option(names = "--write-corpus", paramLabel = "DIR", description = "Only write the bulk bodies and index.json.")
    private @Nullable Path corpusFolder;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Benchmark()).setCaseInsensitiveEnumValuesAllowed(true);
    }

    static void progress(Contender contender, String step) {
        System.err.printf("%4d s  %s: %s%n", (System.nanoTime() - STARTED) / 1_000_000_000, contender.title, step);
    }

    /** Exits with 1 if Logbridge failed a request or gave another answer than its peer. */
    @Override
    public Integer call() throws IOException, InterruptedException {
        if (logs < 1 || patience < 1) {
            System.err.println("--logs and --patience must be at least 1");
            return CommandLine.ExitCode.USAGE;
        }
        if (corpusFolder != null) {
            BulkBodies.prepare(kind.of(logs, seed), corpusFolder);
            Files.writeString(
                    corpusFolder.resolve("index.json"), kind.workload().index().toPrettyString());
            return 0;
        }
        if (keep != null) {
            return runIn(keep.toAbsolutePath().resolve((kind + "-" + logs + "-" + seed).toLowerCase(Locale.ROOT)));
        }
        // OpenSearch may run as another user, who must reach its own folder inside.
        Path temporary = Files.createTempDirectory(
                "logbridge-benchmark",
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx--x--x")));
        try {
            return runIn(temporary);
        } finally {
            Project.deleteTree(temporary);
        }
    }

    private int runIn(Path folder) throws IOException, InterruptedException {
        Files.createDirectories(folder);
        var all = new EnumMap<Contender, Results>(Contender.class);
        for (Contender contender : Contender.values()) {
            var results = new Results(folder.resolve(contender.folderName() + ".results.json.gz"));
            if (contender == Contender.OPENSEARCH && openSearch == null && contenders.contains(contender)) {
                progress(contender, "Not run: name its installation with --opensearch");
            } else if (contenders.contains(contender)) {
                run(contender, folder, results);
            }
            if (!results.isEmpty()) {
                all.put(contender, results);
            }
        }
        var report = new Report(all, Set.copyOf(groups));
        System.out.printf(
                Locale.ROOT,
                "# %,d %s logs, %d cores%n%n%s",
                logs,
                kind.name().toLowerCase(Locale.ROOT),
                Runtime.getRuntime().availableProcessors(),
                report.markdown());
        return report.isClean() ? 0 : 1;
    }

    private void run(Contender contender, Path folder, Results results) throws IOException, InterruptedException {
        Path working = folder.resolve(contender.folderName());
        Path loaded = folder.resolve(contender.folderName() + ".loaded");
        Corpus large = kind.of(logs, seed);
        Corpus small = kind.of(Math.min(logs, SMALL_INDEX), seed);
        Project.deleteTree(working);
        if (groups.contains(Table.Group.INGEST) || !Files.exists(loaded)) {
            progress(contender, "Loading");
            BulkBodies bodies = BulkBodies.prepare(large, folder.resolve("corpus"));
            try (Server server = start(contender, working)) {
                results.add(
                        Measurement.of(Table.START_UP, "empty", server.startUp().toMillis()));
                new Loading(server, results).load(kind.workload(), large, small, bodies);
                // Every system keeps replaced files for a moment after a merge.
                Thread.sleep(CLEAN_UP);
            }
            results.add(Measurement.of(Table.DISK, "the whole folder, once stopped", mebibytes(working)));
            if (keep != null) {
                copy(working, loaded);
            }
            results.save();
        } else {
            copy(loaded, working);
        }
        try (Server server = start(contender, working)) {
            results.add(Measurement.of(
                    Table.START_UP, "with the data", server.startUp().toMillis()));
            Loading.settle(server);
            new Querying(server, contender, kind.workload(), large, small, results, patience).run(Set.copyOf(groups));
            results.add(Measurement.of(Table.MEMORY, "while answering", server.peakMebibytes()));
        } finally {
            results.save();
        }
        if (keep == null) {
            Project.deleteTree(working);
        }
    }

    private Server start(Contender contender, Path folder) throws IOException, InterruptedException {
        List<String> peerOptions = List.of("-Xms" + peerHeap, "-Xmx" + peerHeap, "-XX:+UseG1GC");
        return switch (contender) {
            case LOGBRIDGE ->
                Launch.logbridge(
                        folder,
                        Stream.concat(
                                        Stream.of("@" + Project.root().resolve("config/jvm.options")),
                                        jvmOptions.stream())
                                .toList(),
                        config == null ? "" : Files.readString(config));
            case ELASTICSEARCH -> Launch.elasticsearch(folder, peerOptions);
            case OPENSEARCH -> Launch.openSearch(Objects.requireNonNull(openSearch), folder, peerOptions);
        };
    }

    /** By {@code cp}, which keeps owners, modes and links. */
    private static void copy(Path from, Path to) throws IOException, InterruptedException {
        Project.deleteTree(to);
        if (new ProcessBuilder("cp", "-a", from.toString(), to.toString())
                        .inheritIO()
                        .start()
                        .waitFor()
                != 0) {
            Project.deleteTree(to);
            throw new IOException("Could not copy " + from + " to " + to);
        }
    }

    private static double mebibytes(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.map(Path::toFile)
                            .filter(File::isFile)
                            .mapToDouble(File::length)
                            .sum()
                    / (1 << 20);
        }
    }
}
