package dev.logbridge.compat.benchmark;

import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.gateway.compare.Question;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "limits", description = "Times requests of a usual size, of ten times it, and past each limit.")
final class LimitsBenchmark implements Callable<Integer> {
    @Option(names = "--only", description = "A pattern of the limits to try.")
    private String only = ".*";

    private record Cost(int status, double millis, double allocatedMiB) {}

    @Override
    public Integer call() throws Exception {
        Path folder = Files.createTempDirectory("logbridge-limits");
        // Without buffers of their own, threads' allocations show in the heap's use at once.
        List<String> jvm =
                List.of("@" + Project.root().resolve("config/jvm.options"), "-XX:TLABSize=16k", "-XX:-ResizeTLAB");
        try (Server server = Launch.logbridge(folder, jvm, "store.optimisations.shared_results: false")) {
            Backend backend = server.backend();
            Oversized.prepare(backend);
            System.out.println(
                    "| Limit | Usual size | ms | MiB allocated | 10x: ms | MiB allocated | Past it: status | ms |");
            System.out.println("| --- | --- | --- | --- | --- | --- | --- | --- |");
            for (Oversized each : Oversized.all()) {
                if (each.limit().matches(only)) {
                    report(each, backend);
                }
            }
        } finally {
            Project.deleteTree(folder);
        }
        return 0;
    }

    private static void report(Oversized each, Backend backend) {
        Cost usual = accepted(backend, each, each.usual());
        Cost tenfold = accepted(backend, each, each.usual() * 10);
        Cost past = measure(backend, each.ofSize().apply(each.past()));
        System.out.printf(
                "| %s | %,d | %.0f | %.1f | %.0f | %.1f | %d | %.0f |%n",
                each.limit(),
                each.usual(),
                usual.millis(),
                usual.allocatedMiB(),
                tenfold.millis(),
                tenfold.allocatedMiB(),
                past.status(),
                past.millis());
    }

    /** The second of two runs. */
    private static Cost accepted(Backend backend, Oversized each, int size) {
        Oversized.Request request = each.ofSize().apply(size);
        HttpResponse<byte[]> reply = request.sendTo(backend);
        if (reply.statusCode() >= 300) {
            System.out.println(
                    each.limit() + " is refused at " + size + ": " + Timing.failureOf(Backend.answer(reply)));
        }
        return measure(backend, request);
    }

    private static Cost measure(Backend backend, Oversized.Request request) {
        // Reading the metrics allocates too.
        double earlier = allocated(backend);
        double before = allocated(backend);
        long start = System.nanoTime();
        int status = request.sendTo(backend).statusCode();
        double millis = (System.nanoTime() - start) / 1e6;
        return new Cost(status, millis, Math.max(0, allocated(backend) - before - (before - earlier)) / (1 << 20));
    }

    /** What collections have cleared from the young generation, and what is in it now. */
    private static double allocated(Backend backend) {
        return new String(
                        Timing.send(backend, new Question("GET", "/_logbridge/metrics", ""))
                                .body(),
                        StandardCharsets.UTF_8)
                .lines()
                .filter(line -> line.matches("jvm_gc_memory_allocated_bytes_total .*|jvm_memory_used_bytes.*Eden.*"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
