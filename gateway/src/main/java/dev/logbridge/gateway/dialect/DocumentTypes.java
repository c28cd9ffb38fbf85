package dev.logbridge.gateway.dialect;

import dev.logbridge.platform.Metadata;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.Handler;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.translator.Reply;
import java.io.ByteArrayOutputStream;

/**
 * Document types, for the versions that have them. An index has one type, which is only a label: it is taken off
 * mappings on the way in, remembered, and put back on the way out.
 */
public final class DocumentTypes {
    private static final String OF_INDEX = "index-document-type";
    private static final String OF_TEMPLATE = "template-document-type";
    private static final String ANY_TYPE = "_default_";
    private static final Set<String> TYPELESS_KEYS = Set.of("properties", "dynamic_templates", "runtime");

    private final Metadata metadata;

    public DocumentTypes(Metadata metadata) {
        this.metadata = metadata;
    }

    public Response handle(TypedPath path, Request request, Dialect dialect, Handler handler) {
        if (!(path.isIndex() || path.isMapping() || path.isLegacyTemplate() || path.isRollover())) {
            return labelled(handler.handle(request), path.type());
        }
        boolean typed = request.bool("include_type_name", dialect.wrapsMappingsInType() || path.type() != null);
        String kind = path.isLegacyTemplate() ? OF_TEMPLATE : OF_INDEX;
        return switch (request.method()) {
            case "PUT", "POST" -> store(path, request, typed, kind, handler);
            case "GET" -> typed ? wrapMappings(handler.handle(request), kind) : handler.handle(request);
            case "DELETE" -> remember(handler.handle(request), kind, path.segments().getLast(), TypedPath.DEFAULT_TYPE);
            default -> handler.handle(request);
        };
    }

    private Response store(TypedPath path, Request request, boolean typed, String kind, Handler handler) {
        String type = TypedPath.DEFAULT_TYPE;
        Request typeless = request;
        if (typed && request.json().node() instanceof ObjectNode body) {
            if (path.isMapping()) {
                type = Objects.requireNonNullElse(path.type(), type);
                boolean wrapped = body.size() == 1 && body.get(type) instanceof ObjectNode;
                typeless = withBody(request, withoutAllField(wrapped ? body.get(type) : body));
            } else if (body.get("mappings") instanceof ObjectNode mappings && isWrapped(mappings)) {
                type = onlyType(mappings);
                body.set("mappings", withoutAllField(mappings.get(type)));
                typeless = withBody(request, body);
            }
        }
        Response response = handler.handle(typeless);
        if (path.isRollover() || (path.isMapping() && !typed)) {
            return response;
        }
        return remember(response, kind, path.isMapping() ? path.segments().getFirst() : path.segments().getLast(), type);
    }

    private static boolean isWrapped(ObjectNode mappings) {
        return !mappings.isEmpty()
                && mappings.propertyStream()
                        .allMatch(entry -> entry.getValue().isObject() && !TYPELESS_KEYS.contains(entry.getKey()));
    }

    private static String onlyType(ObjectNode mappings) {
        if (mappings.size() > 1) {
            List<String> names = mappings.propertyStream().map(Map.Entry::getKey).toList();
            throw names.contains(ANY_TYPE)
                    ? RequestException.unsupported("a [_default_] mapping beside a named type")
                    : RequestException.illegalArgument("the final mapping would have more than 1 type: " + names);
        }
        return mappings.fieldNames().next();
    }

    /** Version 6 lets a mapping switch off the catch-all field, which is off anyway. */
    private static JsonNode withoutAllField(JsonNode mapping) {
        if (mapping instanceof ObjectNode root && !root.path("_all").path("enabled").asBoolean(true)) {
            root.remove("_all");
        }
        return mapping;
    }

    private static Request withBody(Request request, JsonNode body) {
        return request.hasBody() ? request.withBody(body.toString().getBytes(StandardCharsets.UTF_8)) : request;
    }

    private Response remember(Response response, String kind, String name, String type) {
        if (response.status() < 300 && !typeOf(kind, name).equals(type)) {
            boolean unnamed = type.equals(TypedPath.DEFAULT_TYPE);
            metadata.apply(List.of(new Metadata.Change(kind, name, unnamed ? null : type)));
        }
        return response;
    }

    private String typeOf(String kind, String name) {
        return metadata.get(kind, name).orElse(TypedPath.DEFAULT_TYPE);
    }

    /** Indices, mappings, field mappings and templates are all described as {@code {name: {mappings: ...}}}. */
    private Response wrapMappings(Response response, String kind) {
        return rewrite(response, reply -> (json, style) -> {
            var typeless = new ByteArrayOutputStream();
            try (JsonGenerator buffer = Json.MAPPER.createGenerator(typeless)) {
                reply.writeTo(buffer, style);
            }
            JsonNode tree = Json.MAPPER.readTree(typeless.toByteArray());
            for (Map.Entry<String, JsonNode> entry : tree.properties()) {
                if (entry.getValue() instanceof ObjectNode described
                        && described.get("mappings") instanceof ObjectNode mapping
                        && !mapping.isEmpty()) {
                    described.putObject("mappings").set(typeOf(kind, entry.getKey()), mapping);
                }
            }
            json.writeTree(tree);
        });
    }

    private Response labelled(Response response, @Nullable String pathType) {
        String fallback = Objects.requireNonNullElse(pathType, TypedPath.DEFAULT_TYPE);
        Map<String, String> byIndex = metadata.list(OF_INDEX);
        if (byIndex.isEmpty() && fallback.equals(TypedPath.DEFAULT_TYPE)) {
            return response;
        }
        return rewrite(
                response,
                reply -> (json, style) ->
                        reply.writeTo(new TypeLabeller(json, index -> byIndex.getOrDefault(index, fallback)), style));
    }

    private static Response rewrite(Response response, UnaryOperator<Reply> change) {
        return response.body() instanceof Response.Body.Structured(Reply reply)
                ? new Response(response.status(), response.headers(), new Response.Body.Structured(change.apply(reply)))
                : response;
    }
}
