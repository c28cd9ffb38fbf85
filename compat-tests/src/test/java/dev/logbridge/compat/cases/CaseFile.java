package dev.logbridge.compat.cases;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Backend;
import dev.logbridge.compat.support.Dataset;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.compat.support.Project;
import dev.logbridge.compat.support.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/** A file under {@code fixtures/cases}: its data, loaded on first use, and its named cases. */
public final class CaseFile {
    private static final Path FOLDER = Project.root().resolve("fixtures/cases");
    private static final Set<String> KEYS = Set.of("dataset", "datasets", "reference", "cases", "description");

    private final Path path;
    private final String index = Servers.uniqueName();
    private @Nullable JsonNode content;
    private @Nullable RuntimeException loadFailure;
    private boolean loaded;

    private CaseFile(Path path) {
        this.path = path;
    }

    public static List<CaseFile> all() throws IOException {
        try (Stream<Path> files = Files.walk(FOLDER)) {
            return files.filter(file -> file.toString().endsWith(".json"))
                    .sorted()
                    .map(CaseFile::new)
                    .toList();
        }
    }

    /** Such as {@code queries/bool}. */
    public String name() {
        return FOLDER.relativize(path).toString().replaceFirst("\\.json$", "");
    }

    public JsonNode cases() {
        return content().path("cases");
    }

    /** Whether Elasticsearch takes part at all. */
    public boolean hasReference() {
        return content().path("reference").asBoolean(true);
    }

    private JsonNode content() {
        if (content == null) {
            content = Fixtures.read(path);
            requireKnownKeys(content, KEYS);
        }
        return content;
    }

    /** A misspelt key would turn a check off in silence. */
    static void requireKnownKeys(JsonNode object, Set<String> known) {
        object.fieldNames().forEachRemaining(key -> {
            if (!known.contains(key)) {
                throw new IllegalArgumentException(
                        "Unknown key [" + key + "], expected one of " + new TreeSet<>(known));
            }
        });
    }

    void run(String caseName) {
        if (!loaded) {
            loaded = true;
            try {
                onServers(this::load);
            } catch (RuntimeException e) {
                loadFailure = e;
                throw e;
            }
        }
        Assumptions.assumeTrue(loadFailure == null, "The file's data did not load");
        JsonNode definition = cases().get(caseName);
        String scratch = Servers.uniqueName();
        try {
            new CaseRun(name() + ": " + caseName, hasReference(), Map.of("index", index, "scratch", scratch))
                    .run(definition);
        } finally {
            if (definition.toString().contains("{scratch}")) {
                onServers(backend -> remove(backend, scratch, definition));
            }
        }
    }

    void unload() {
        if (loaded) {
            onServers(backend -> remove(backend, index, cases()));
        }
    }

    /** By the suffix of their index's name. */
    Map<String, Dataset> datasets() {
        var datasets = new LinkedHashMap<String, Dataset>();
        if (content().has("dataset")) {
            datasets.put("", Dataset.of(content().get("dataset")));
        }
        content().path("datasets").forEachEntry((name, given) -> datasets.put("-" + name, Dataset.of(given)));
        return datasets;
    }

    private void load(Backend backend) {
        datasets()
                .forEach((suffix, dataset) -> Dataset.of(CaseRun.replace(dataset.definition(), "index", index))
                        .load(backend, index + suffix));
    }

    private static void remove(Backend backend, String prefix, JsonNode requests) {
        String text = requests.toString();
        for (String kind :
                List.of("_data_stream", "_index_template", "_component_template", "_template", "_ingest/pipeline")) {
            if (text.contains("/" + kind + "/")) {
                backend.send("DELETE", "/" + kind + "/" + prefix + "*");
            }
        }
        backend.send("DELETE", "/*" + prefix + "*?expand_wildcards=all");
    }

    private void onServers(Consumer<Backend> action) {
        if (hasReference()) {
            Servers.comparison().onBoth(action);
        } else {
            action.accept(Servers.logbridge());
        }
    }
}
