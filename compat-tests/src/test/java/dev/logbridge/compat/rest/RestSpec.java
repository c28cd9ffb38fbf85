package dev.logbridge.compat.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The API descriptions and test suites in the jar. */
final class RestSpec implements AutoCloseable {
    private static final YAMLMapper YAML = new YAMLMapper();

    /** @param name such as {@code search/10_source_filtering: _source: true} */
    record Scenario(String suite, String name, JsonNode setup, JsonNode steps, JsonNode teardown) {}

    private final FileSystem jar;
    private final Map<String, JsonNode> apis = new HashMap<>();

    RestSpec() throws IOException {
        URI inside = URI.create(
                RestSpec.class.getResource("/rest-api-spec/api/search.json").toString());
        jar = FileSystems.newFileSystem(inside, Map.of());
    }

    JsonNode api(String name) {
        return apis.computeIfAbsent(name, _ -> {
            try {
                return Json.MAPPER
                        .readTree(Files.readAllBytes(jar.getPath("/rest-api-spec/api", name + ".json")))
                        .path(name);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    List<Scenario> scenarios(String suite) throws IOException {
        var scenarios = new ArrayList<Scenario>();
        try (Stream<Path> files = Files.list(jar.getPath("/rest-api-spec/test", suite))) {
            for (Path file : files.sorted().toList()) {
                read(suite, file, scenarios);
            }
        }
        return scenarios;
    }

    private static void read(String suite, Path file, List<Scenario> scenarios) throws IOException {
        var sections = new LinkedHashMap<String, JsonNode>();
        YAML.readerFor(JsonNode.class)
                .<JsonNode>readValues(Files.readString(file))
                .forEachRemaining(document -> document.forEachEntry(sections::put));
        JsonNode setup = Objects.requireNonNullElse(sections.remove("setup"), MissingNode.getInstance());
        JsonNode teardown = Objects.requireNonNullElse(sections.remove("teardown"), MissingNode.getInstance());
        String prefix = suite + "/" + file.getFileName().toString().replace(".yml", "") + ": ";
        sections.forEach(
                (title, steps) -> scenarios.add(new Scenario(suite, prefix + title.strip(), setup, steps, teardown)));
    }

    @Override
    public void close() throws IOException {
        jar.close();
    }
}
