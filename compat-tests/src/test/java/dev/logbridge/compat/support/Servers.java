package dev.logbridge.compat.support;

import dev.logbridge.platform.Optimisation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * The Elasticsearch and the Logbridge that all tests of one JVM share, each started on first use.
 *
 * <p>System properties: {@code es.url} and {@code logbridge.url} attach to running servers; {@code optimisations}
 * is {@code eager}, {@code none} or a list such as {@code eager,-rollups}; {@code cluster=true} makes Logbridge a cluster.
 */
public final class Servers {
    public static final boolean CLUSTER = Boolean.getBoolean("cluster");

    private static final String RUN = Long.toString(System.currentTimeMillis() % 1_000_000_000, 36)
            + Long.toString(ProcessHandle.current().pid(), 36);
    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final Map<String, CompletableFuture<Backend>> SHARED = new ConcurrentHashMap<>();

    @FunctionalInterface
    private interface Starter {
        Server start(Path folder) throws IOException, InterruptedException;
    }

    private Servers() {}

    public static Backend elasticsearch() {
        return elasticsearchSoon().join();
    }

    public static Backend logbridge() {
        return shared("logbridge.url", Servers::newLogbridge).join();
    }

    /** Starts both at once. */
    public static Comparison comparison() {
        CompletableFuture<Backend> reference = elasticsearchSoon();
        Backend ours = logbridge();
        return new Comparison(reference.join(), ours);
    }

    /** A name that no other test or run uses, and that is no prefix of another. */
    public static String uniqueName() {
        return "t" + RUN + "n" + NAMES.incrementAndGet() + "x";
    }

    /** An empty folder among this run's servers. */
    public static Path newFolder() {
        try {
            return Files.createDirectories(RunFolder.PATH.resolve(uniqueName()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For tests that need a whole server to themselves. The caller closes it. */
    public static Server newLogbridge() {
        return start(Servers::newLogbridge);
    }

    public static Server newElasticsearch() {
        return start(folder -> Launch.elasticsearch(folder, Launch.LIGHT_JVM));
    }

    private static CompletableFuture<Backend> elasticsearchSoon() {
        return shared("es.url", _ -> newElasticsearch());
    }

    private static CompletableFuture<Backend> shared(String property, Starter starter) {
        return SHARED.computeIfAbsent(property, _ -> {
            String url = System.getProperty(property, "");
            return url.isEmpty()
                    ? CompletableFuture.supplyAsync(() -> start(starter).backend(), Thread::startVirtualThread)
                    : CompletableFuture.completedFuture(new Backend(URI.create(url)));
        });
    }

    private static Server newLogbridge(Path folder) throws IOException, InterruptedException {
        List<String> choices = List.of(System.getProperty("optimisations", "").split(","));
        var config = new StringBuilder("store:\n  eager_tuning: " + choices.contains("eager") + "\n  optimisations:\n");
        var known = new HashSet<>(Set.of("", "eager", "none"));
        for (Optimisation optimisation : Optimisation.values()) {
            String name = optimisation.name().toLowerCase(Locale.ROOT);
            known.add("-" + name);
            config.append("    %s: %b\n".formatted(name, !choices.contains("none") && !choices.contains("-" + name)));
        }
        if (!known.containsAll(choices)) {
            throw new IllegalArgumentException("optimisations must be among " + known + ", not " + choices);
        }
        return CLUSTER
                ? newCluster(folder, config.toString())
                : Launch.logbridge(folder, Launch.LIGHT_JVM, config.toString());
    }

    /** Two shards, a query node and two gateways. Requests go to the gateway that stands by. */
    private static Server newCluster(Path folder, String config) throws IOException, InterruptedException {
        var cluster = new LocalCluster(folder);
        // A process whose handle is collected has its pipe closed, and the engines end with theirs.
        Runtime.getRuntime().addShutdownHook(new Thread(cluster::close));
        LocalCluster.apply(cluster.startGateway(Launch.LIGHT_JVM, true, config).backend(), cluster.state(2));
        return cluster.startGateway(Launch.LIGHT_JVM, true, config);
    }

    private static Server start(Starter starter) {
        try {
            return starter.start(RunFolder.PATH.resolve(uniqueName()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while starting a server", e);
        }
    }

    /** Server data and logs stay after a run, for reading, until a later run finds their owner gone. */
    private static final class RunFolder {
        static final Path PATH = prepare();

        private static Path prepare() {
            Path runs = Project.root().resolve("compat-tests/target/servers");
            try (Stream<Path> earlier = Files.list(Files.createDirectories(runs))) {
                for (Path run : earlier.toList()) {
                    if (ProcessHandle.of(Long.parseLong(run.getFileName().toString()))
                            .isEmpty()) {
                        Project.deleteTree(run);
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return runs.resolve(String.valueOf(ProcessHandle.current().pid()));
        }
    }
}
