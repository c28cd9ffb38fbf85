package dev.logbridge.compat.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Launch;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Server;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The same {@code import} command against each server, from its launch until the logs can be searched. */
@Command(
        name = "import",
        description = "Times logbridge import into Logbridge and into Elasticsearch.",
        mixinStandardHelpOptions = true,
        showDefaultValues = true)
final class ImportBenchmark implements Callable<Integer> {
    private static final int SMALL = 1000;
    private static final String JVM_OPTIONS = "@" + Project.root().resolve("config/jvm.options");

    @Option(names = "--logs", description = "Web access logs in each large file.")
    private int logs = 300_000;

    private record Input(String title, Path file, int logs) {}

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("logbridge-benchmark");
        try {
            var inputs = new ArrayList<>(write(folder.resolve("large"), logs));
            inputs.add(write(folder.resolve("small"), SMALL).getFirst());
            List<Double> ours = time(Launch.logbridge(folder.resolve("ours"), List.of(JVM_OPTIONS), ""), inputs);
            List<Double> theirs =
                    time(Launch.elasticsearch(folder.resolve("theirs"), List.of("-Xms2g", "-Xmx2g")), inputs);
            System.out.println("| File | Logbridge, s | Elasticsearch, s | Ratio |\n| --- | --- | --- | --- |");
            for (int i = 0; i < inputs.size(); i++) {
                System.out.printf(
                        Locale.ROOT,
                        "| %s, %,d logs | %.1f | %.1f | %.1fx |%n",
                        inputs.get(i).title(),
                        inputs.get(i).logs(),
                        ours.get(i),
                        theirs.get(i),
                        theirs.get(i) / ours.get(i));
            }
            return 0;
        } finally {
            Project.deleteTree(folder);
        }
    }

    private static List<Input> write(Path folder, int logs) throws IOException {
        Files.createDirectories(folder);
        List<Input> inputs = List.of(
                new Input("NDJSON", folder.resolve("web.ndjson"), logs),
                new Input("CSV", folder.resolve("web.csv"), logs),
                new Input("Plain lines", folder.resolve("web.log"), logs));
        Corpus corpus = Corpus.Kind.WEB.of(logs, 1);
        try (Writer ndjson = Files.newBufferedWriter(inputs.get(0).file());
                Writer csv = Files.newBufferedWriter(inputs.get(1).file());
                Writer lines = Files.newBufferedWriter(inputs.get(2).file())) {
            for (int number = 0; number < logs; number++) {
                var json = new StringBuilder();
                corpus.append(json, number);
                JsonNode log = Json.MAPPER.readTree(json.toString());
                List<String> columns = log.propertyStream()
                        .filter(field -> field.getValue().isValueNode())
                        .map(Map.Entry::getKey)
                        .toList();
                if (number == 0) {
                    csv.write(row(columns.stream()));
                }
                ndjson.append(json).append('\n');
                csv.write(row(columns.stream().map(column -> log.path(column).asText())));
                lines.write(log.path("@timestamp").asText() + " "
                        + log.path("message").asText() + "\n");
            }
        }
        return inputs;
    }

    private static String row(Stream<String> cells) {
        return cells.map(cell -> '"' + cell.replace("\"", "\"\"") + '"').collect(Collectors.joining(",", "", "\n"));
    }

    private static List<Double> time(Server started, List<Input> inputs) throws IOException, InterruptedException {
        try (Server server = started) {
            load(server, inputs.getLast(), "warm-up");
            var seconds = new ArrayList<Double>();
            for (Input input : inputs) {
                Loading.settle(server);
                seconds.add(load(server, input, "logs" + (char) ('a' + seconds.size())));
            }
            return seconds;
        }
    }

    private static double load(Server server, Input input, String index) throws IOException, InterruptedException {
        var command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                JVM_OPTIONS,
                "-cp",
                System.getProperty("java.class.path"),
                "dev.logbridge.gateway.cli.Main",
                "import",
                input.file().toString(),
                "--index=" + index,
                "--url=" + server.backend().url());
        long started = System.nanoTime();
        command.redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
        double seconds = (System.nanoTime() - started) / 1e9;
        int found = server.backend()
                .require("GET", "/" + index + "/_count", "")
                .body()
                .path("count")
                .asInt();
        if (found != input.logs()) {
            throw new IOException(input.title() + ": " + found + " of " + input.logs() + " logs were loaded");
        }
        return seconds;
    }
}
