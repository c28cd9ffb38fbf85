package dev.logbridge.translator.highlight;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the values at some paths of a source, as text, and skips the rest. */
public final class SourceTexts {
    private final Set<String> paths;
    private final Set<String> ancestors = new HashSet<>();

    public SourceTexts(Collection<String> paths) {
        this.paths = Set.copyOf(paths);
        for (String path : paths) {
            for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
                ancestors.add(path.substring(0, dot));
            }
        }
    }

    public Map<String, List<String>> read(byte[] source) {
        var texts = new HashMap<String, List<String>>();
        try (JsonParser json = Json.MAPPER.createParser(source)) {
            json.disable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);
            if (json.nextToken() == JsonToken.START_OBJECT) {
                readObject(json, "", texts);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return texts;
    }

    private void readObject(JsonParser json, String prefix, Map<String, List<String>> texts) throws IOException {
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            json.nextToken();
            readValue(json, prefix.isEmpty() ? key : prefix + key, texts);
        }
    }

    private void readValue(JsonParser json, String path, Map<String, List<String>> texts) throws IOException {
        JsonToken token = json.currentToken();
        if (token == JsonToken.START_OBJECT && ancestors.contains(path)) {
            readObject(json, path + ".", texts);
        } else if (token == JsonToken.START_ARRAY && (paths.contains(path) || ancestors.contains(path))) {
            while (json.nextToken() != JsonToken.END_ARRAY) {
                readValue(json, path, texts);
            }
        } else if (token.isScalarValue() && token != JsonToken.VALUE_NULL && paths.contains(path)) {
            texts.computeIfAbsent(path, _ -> new ArrayList<>(1))
                    .add(token.isNumeric() ? json.getNumberValue().toString() : json.getText());
        } else {
            json.skipChildren();
        }
    }
}
