package dev.logbridge.gateway.config;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.StartupException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Reads YAML that an operator wrote.
 *
 * @param kind what messages call it, such as "configuration"
 */
public record YamlFile(String kind) {
    /** Text that was copied from a web page has these, and they look like the spaces that YAML wants there. */
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^[ -]*+([\\w.]++:)?\u00A0");

    public String read(Path file) {
        try {
            return Files.readString(file);
        } catch (NoSuchFileException _) {
            throw new StartupException("There is no " + kind + " file at " + file);
        } catch (CharacterCodingException _) {
            throw new StartupException("The " + kind + " file " + file + " is not UTF-8. Save it as UTF-8.");
        } catch (IOException e) {
            throw new StartupException("Cannot read the " + kind + " file " + file + ": " + e, e);
        }
    }

    /** Always an object, which is empty if the text holds nothing. */
    public JsonNode parse(String yaml) {
        Matcher space = NO_BREAK_SPACE.matcher(yaml);
        if (space.find()) {
            throw new StartupException("Invalid " + kind + ": line "
                    + yaml.substring(0, space.end()).lines().count() + " has a no-break space in place of a space");
        }
        JsonNode tree = yaml.isBlank() ? Json.MAPPER.missingNode() : tree(yaml);
        if (tree.isMissingNode() || tree.isNull() || "".equals(tree.textValue())) {
            return Json.MAPPER.createObjectNode();
        }
        if (!tree.isObject()) {
            throw new StartupException("Invalid " + kind + ": expected lines of the form `key: value`");
        }
        return tree;
    }

    private JsonNode tree(String yaml) {
        try {
            return YAMLMapper.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    // So that version 7.10 is not read as 7.1.
                    .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .build()
                    .readTree(yaml);
        } catch (JsonProcessingException e) {
            // The parser's own message quotes the line, which may hold a password.
            String problem = e.getOriginalMessage()
                    .lines()
                    .filter(line -> !line.isBlank() && !line.startsWith(" "))
                    .collect(Collectors.joining(": "));
            String place = e.getLocation() == null
                    ? ""
                    : " near line " + e.getLocation().getLineNr();
            throw new StartupException("Invalid " + kind + place + ": " + problem);
        }
    }
}
