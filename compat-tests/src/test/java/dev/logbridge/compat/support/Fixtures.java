package dev.logbridge.compat.support;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;

/** Reads test input. Numbers keep their digits, so that a request is sent as it was written. */
public final class Fixtures {
    private static final ObjectMapper MAPPER = Json.MAPPER
            .copy()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private Fixtures() {}

    public static JsonNode read(Path file) {
        try {
            return MAPPER.readTree(file.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    public static JsonNode parse(String json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A string stands for raw text, anything else for its JSON. */
    public static String text(JsonNode value) {
        return value.isTextual() ? value.asText() : value.toString();
    }

    /** Skips the calling test if the file is absent. */
    public static Path shared(String name) {
        Path file = Project.shared().resolve(name);
        Assumptions.assumeTrue(Files.exists(file), () -> "Skipped: " + file + " is absent");
        return file;
    }

    public static List<JsonNode> sharedLines(String name) throws IOException {
        return Files.readAllLines(shared(name)).stream().map(Fixtures::parse).toList();
    }
}
