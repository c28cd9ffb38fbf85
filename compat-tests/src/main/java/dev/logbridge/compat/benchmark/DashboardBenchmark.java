package dev.logbridge.compat.benchmark;

import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.ui.Dashboards;
import dev.logbridge.compat.ui.SampleData;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Two UIs take turns. Every load has a new time range, so that neither server answers from a cache of replies. */
@Command(
        name = "dashboard",
        description = "Times the sample dashboards of OpenSearch Dashboards in a browser.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true)
final class DashboardBenchmark implements Callable<Integer> {
    @Option(names = "--ui", description = "A UI in front of Logbridge.")
    private URI ui = URI.create("http://127.0.0.1:5601");

    @Option(names = "--reference-ui", description = "The same UI in front of Elasticsearch.")
    private URI referenceUi = URI.create("http://127.0.0.1:5602");

    @Option(names = "--dashboards", split = ",", description = "Their sample data is installed if need be.")
    private List<SampleData> dashboards = List.of(SampleData.values());

    @Option(names = "--loads", description = "Timed loads of each dashboard, after one that is not timed.")
    private int loads = 5;

    @Override
    public Integer call() throws IOException {
        Path downloads = Project.root().resolve("compat-tests/target/browser");
        try (var ours = new Dashboards(ui, downloads);
                var theirs = new Dashboards(referenceUi, downloads)) {
            System.out.println("| Dashboard | Logbridge, ms | Elasticsearch, ms | Ratio |\n| --- | --- | --- | --- |");
            for (SampleData data : dashboards) {
                ours.install(data);
                theirs.install(data);
                compare(data, ours, theirs);
            }
        }
        return 0;
    }

    private void compare(SampleData data, Dashboards ours, Dashboards theirs) {
        var ourMillis = new ArrayList<Long>();
        var theirMillis = new ArrayList<Long>();
        for (int load = 0; load <= Math.max(1, loads); load++) {
            String week = Dashboards.weekUntil(Instant.now().truncatedTo(ChronoUnit.SECONDS));
            ourMillis.add(ours.openDashboard(data.dashboardId(), week).toMillis());
            theirMillis.add(theirs.openDashboard(data.dashboardId(), week).toMillis());
        }
        long our = medianAfterFirst(ourMillis);
        long their = medianAfterFirst(theirMillis);
        System.out.printf(Locale.ROOT, "| %s | %,d | %,d | %.2fx |%n", data.id(), our, their, (double) their / our);
    }

    private static long medianAfterFirst(List<Long> millis) {
        return millis.stream().skip(1).sorted().toList().get((millis.size() - 1) / 2);
    }
}
