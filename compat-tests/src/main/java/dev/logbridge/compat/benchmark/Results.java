package dev.logbridge.compat.benchmark;

import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** One system's measurements. They are saved, so that a system can be run again by itself beside the others. */
final class Results {
    private final Path file;
    private final Map<Table, Map<String, Measurement>> tables = new LinkedHashMap<>();

    Results(Path file) throws IOException {
        this.file = file;
        if (Files.exists(file)) {
            try (InputStream saved = new GZIPInputStream(Files.newInputStream(file))) {
                Arrays.stream(Json.MAPPER.readValue(saved, Measurement[].class)).forEach(this::add);
            }
        }
    }

    void add(Measurement measurement) {
        tables.computeIfAbsent(measurement.table(), _ -> new LinkedHashMap<>()).put(measurement.row(), measurement);
    }

    Map<String, Measurement> rows(Table table) {
        return tables.getOrDefault(table, Map.of());
    }

    boolean isEmpty() {
        return tables.isEmpty();
    }

    void save() throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            Json.MAPPER.writeValue(
                    out,
                    tables.values().stream()
                            .flatMap(rows -> rows.values().stream())
                            .toList());
        }
    }
}
