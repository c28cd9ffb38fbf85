package dev.logbridge.dsl.document;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.search.SourceFilter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads the line that says what a bulk item does. */
final class ActionLine {
    private ActionLine() {}

    /**
     * @param defaults the options given in the URL
     * @throws JsonProcessingException if the line is not JSON
     */
    static WriteAction parse(JsonParser json, WriteAction defaults, int line) throws IOException {
        expect(json, json.nextToken(), JsonToken.START_OBJECT, line);
        expect(json, json.nextToken(), JsonToken.FIELD_NAME, line);
        String name = json.currentName();
        WriteKind kind = WriteKind.labelled(name);
        if (kind == null) {
            throw malformed(json, line, "expected one of [create, delete, index, update] but found [" + name + "]");
        }
        expect(json, json.nextToken(), JsonToken.START_OBJECT, line);
        WriteAction action = options(json, kind, defaults, line);
        expect(json, json.nextToken(), JsonToken.END_OBJECT, line);
        return action.validated();
    }

    private static WriteAction options(JsonParser json, WriteKind named, WriteAction defaults, int line)
            throws IOException {
        WriteKind kind = named;
        String index = defaults.index();
        String type = defaults.type();
        String id = null;
        String routing = defaults.routing();
        String pipeline = defaults.pipeline();
        Long sequenceNumber = null;
        Long primaryTerm = null;
        Long version = null;
        String versionType = null;
        int retries = 0;
        boolean requireAlias = defaults.requirements().alias();
        boolean requireStream = defaults.requirements().dataStream();
        SourceFilter returned = defaults.returnedSource();
        for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
            JsonToken token = json.nextToken();
            if (token == JsonToken.VALUE_NULL) {
                continue;
            }
            if (token.isStructStart() && !key.equals("_source") && !key.equals("dynamic_templates")) {
                throw malformed(
                        json, line, "expected a simple value for field [" + key + "] but found [" + token + "]");
            }
            switch (key) {
                case "_index" -> index = json.getText();
                case "_type" -> type = json.getText();
                case "_id" -> id = json.getText();
                case "routing" -> routing = json.getText();
                case "pipeline" -> pipeline = json.getText();
                case "op_type", "opType" ->
                    kind = kind == WriteKind.INDEX && json.getText().equals("create") ? WriteKind.CREATE : kind;
                case "if_seq_no" -> sequenceNumber = value(json, key).longValue();
                case "if_primary_term" -> primaryTerm = value(json, key).longValue();
                case "version" -> version = value(json, key).longValue();
                case "version_type" -> versionType = json.getText();
                case "retry_on_conflict" -> retries = value(json, key).intValue();
                case "require_alias" -> requireAlias = value(json, key).bool();
                case "require_data_stream" -> requireStream = value(json, key).bool();
                case "_source" -> returned = SourceFilter.parse(value(json, key));
                case "dynamic_templates" -> {
                    if (!value(json, key).node().isEmpty()) {
                        throw RequestException.unsupported("[dynamic_templates] in a bulk action");
                    }
                }
                default ->
                    throw RequestException.illegalArgument(
                            "Action/metadata line [" + line + "] contains an unknown parameter [" + key + "]");
            }
        }
        WriteCondition condition = WriteCondition.of(sequenceNumber, primaryTerm, version, versionType);
        var requirements = new WriteAction.Requirements(requireAlias, requireStream);
        return new WriteAction(kind, index, type, id, routing, pipeline, condition, retries, requirements, returned);
    }

    private static JsonValue value(JsonParser json, String key) throws IOException {
        return new JsonValue(
                Json.MAPPER
                        .reader()
                        .withoutFeatures(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                        .readTree(json),
                key);
    }

    private static void expect(JsonParser json, @Nullable JsonToken found, JsonToken wanted, int line)
            throws IOException {
        if (found != wanted) {
            throw malformed(json, line, "expected " + wanted + " but found [" + found + "]");
        }
    }

    /** Reads to the end first, so that a line that is not JSON at all is reported as that. */
    private static RequestException malformed(JsonParser json, int line, String problem) throws IOException {
        while (json.nextToken() != null) {
            json.skipChildren();
        }
        return RequestException.illegalArgument("Malformed action/metadata line [" + line + "], " + problem);
    }
}
