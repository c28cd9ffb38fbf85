package dev.logbridge.gateway.migration.copy;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.upstream.JsonSlices;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.platform.write.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The logs in a reply to a search or a multi-get, whose sources stay slices of the reply. Logs travel to a gateway in
 * the same form.
 *
 * @param head the reply's other top-level keys
 */
public record Page(List<LogCopy> logs, ObjectNode head) {
    public static Page parse(byte[] json) {
        var page = new Page(new ArrayList<>(), Json.MAPPER.createObjectNode());
        try (JsonParser in = Message.parser(json, 0, json.length)) {
            in.nextToken();
            page.members(in, json);
        } catch (IOException e) {
            throw Message.malformed(e);
        }
        return page;
    }

    private void members(JsonParser in, byte[] json) throws IOException {
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            JsonToken value = in.nextToken();
            if (!name.equals("hits") && !name.equals("docs")) {
                head.set(name, in.readValueAsTree());
            } else if (value == JsonToken.START_OBJECT) {
                members(in, json);
            } else {
                while (in.nextToken() == JsonToken.START_OBJECT) {
                    logs.add(log(in, json));
                }
            }
        }
    }

    private static LogCopy log(JsonParser in, byte[] json) throws IOException {
        String id = "";
        String routing = "";
        long version = LogCopy.UNSEEN;
        Source source = null;
        Long over = null;
        boolean found = true;
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            in.nextToken();
            switch (name) {
                case "_id" -> id = in.getText();
                case "_routing" -> routing = in.getText();
                case "_version" -> version = in.getLongValue();
                case "_source" -> source = JsonSlices.skip(in, json);
                case "over" -> over = in.getLongValue();
                case "found" -> found = in.getBooleanValue();
                case "error" -> {
                    JsonNode error = in.readValueAsTree();
                    throw new RequestException(
                            503,
                            "exception",
                            "cannot get [" + id + "]: " + error.path("reason").asText());
                }
                default -> in.skipChildren();
            }
        }
        if (id.isEmpty() || (found && (source == null || version < 0))) {
            throw RequestException.illegalArgument("the log [" + id + "] came without its id, version or source");
        }
        return new LogCopy(id, routing, version, source, over);
    }

    static byte[] write(List<LogCopy> logs) {
        var out = new ByteArrayOutputStream(
                logs.stream().mapToInt(log -> log.size() + 64).sum());
        try (JsonGenerator json = Json.MAPPER.createGenerator(out)) {
            json.writeStartObject();
            json.writeArrayFieldStart("docs");
            for (LogCopy log : logs) {
                json.writeStartObject();
                json.writeStringField("_id", log.id());
                json.writeNumberField("_version", log.version());
                if (!log.routing().isEmpty()) {
                    json.writeStringField("_routing", log.routing());
                }
                if (log.over() != null) {
                    json.writeNumberField("over", log.over());
                }
                Source source = log.source();
                if (source == null) {
                    json.writeBooleanField("found", false);
                } else {
                    json.writeRaw(",\"_source\":");
                    json.flush();
                    out.write(source.bytes(), source.offset(), source.length());
                }
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }
}
