package dev.logbridge.gateway.dialect;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.Handler;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.platform.Metadata;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.IndexCatalog;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Document types, for the versions that have them. An index has one type, which is only a label: it is taken off
 * mappings on the way in, remembered, and put back on the way out.
 */
public final class DocumentTypes {
    private static final String ANY_TYPE = "_default_";
    private static final Set<String> TYPELESS_KEYS = Set.of("properties", "dynamic_templates", "runtime");

    private final TypeNames names;

    public DocumentTypes(Metadata metadata, IndexCatalog catalog) {
        this.names = new TypeNames(metadata, catalog);
    }

    /** Gives a copied index the type of its original. */
    public void nameType(String index, String type) {
        names.nameIndices(index, type);
    }

    public Response handle(TypedPath path, Request request, Dialect dialect, Handler handler) {
        if (!(path.isIndex() || path.isMapping() || path.isLegacyTemplate() || path.isRollover())) {
            return onDocuments(path, request, handler);
        }
        boolean typed = request.bool("include_type_name", dialect.wrapsMappingsInType() || path.type() != null);
        if (request.method().equals("PUT") || request.method().equals("POST")) {
            return store(path, request, typed, handler);
        }
        Response response = handler.handle(request);
        if (request.method().equals("DELETE") && path.isLegacyTemplate()) {
            names.nameTemplate(path.segments().getLast(), null);
        } else if (request.method().equals("DELETE")) {
            names.forgetDeletedIndices();
        } else if (typed) {
            return wrapMappings(response, path.isLegacyTemplate() ? names::ofTemplate : names::ofIndex);
        }
        return response;
    }

    private Response onDocuments(TypedPath path, Request request, Handler handler) {
        String type = path.type();
        if (type == null || type.equals(TypedPath.DEFAULT_TYPE) || type.equals(TypedPath.ALL_TYPES)) {
            // A typeless call on one document is answered in kind, whatever the index calls its type.
            boolean plain = (path.isDocument() && !TypedPath.ALL_TYPES.equals(type)) || !names.anyIndexIsTyped();
            return plain ? handler.handle(request) : labelled(handler.handle(request), TypedPath.DEFAULT_TYPE);
        }
        String index = path.segments().getFirst();
        Optional<String> other =
                names.ofIndex(index).filter(own -> !List.of(type.split(",")).contains(own));
        if (other.isPresent()) {
            if (path.isDocument()
                    && (request.method().equals("GET") || request.method().equals("HEAD"))) {
                return notFound(index, type, path.segments().getLast());
            }
            throw RequestException.illegalArgument(
                    "index [" + index + "] has the one type [" + other.get() + "], and not [" + type + "]");
        }
        boolean existed = names.exists(index);
        Response response = handler.handle(request);
        if (!existed && names.exists(index)) {
            names.nameIndices(index, type);
        }
        return labelled(response, type);
    }

    private static Response notFound(String index, String type, String id) {
        return Response.json(
                404,
                (json, _) -> json.writeTree(Json.MAPPER
                        .createObjectNode()
                        .put("_index", index)
                        .put("_type", type)
                        .put("_id", id)
                        .put("found", false)));
    }

    private Response store(TypedPath path, Request request, boolean typed, Handler handler) {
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
        if (path.isLegacyTemplate()) {
            names.nameTemplate(path.segments().getLast(), type.equals(TypedPath.DEFAULT_TYPE) ? null : type);
        } else if (!path.isRollover() && !type.equals(ANY_TYPE)) {
            names.nameIndices(path.segments().getFirst(), type);
        }
        return response;
    }

    private static boolean isWrapped(ObjectNode mappings) {
        return !mappings.isEmpty()
                && mappings.propertyStream()
                        .allMatch(entry -> entry.getValue().isObject() && !TYPELESS_KEYS.contains(entry.getKey()));
    }

    private static String onlyType(ObjectNode mappings) {
        if (mappings.size() > 1) {
            List<String> names =
                    mappings.propertyStream().map(Map.Entry::getKey).toList();
            throw names.contains(ANY_TYPE)
                    ? RequestException.unsupported("a [_default_] mapping beside a named type")
                    : RequestException.illegalArgument("the final mapping would have more than 1 type: " + names);
        }
        return mappings.fieldNames().next();
    }

    /** Version 6 lets a mapping switch off the catch-all field, which is off anyway. */
    private static JsonNode withoutAllField(JsonNode mapping) {
        if (mapping instanceof ObjectNode root
                && !root.path("_all").path("enabled").asBoolean(true)) {
            root.remove("_all");
        }
        return mapping;
    }

    private static Request withBody(Request request, JsonNode body) {
        return request.hasBody() ? request.withBody(body.toString().getBytes(StandardCharsets.UTF_8)) : request;
    }

    /** Indices, mappings, field mappings and templates are all described as {@code {name: {mappings: ...}}}. */
    private static Response wrapMappings(Response response, Function<String, Optional<String>> typeOf) {
        return rewrite(response, reply -> (json, style) -> {
            var typeless = new ByteArrayOutputStream();
            try (JsonGenerator buffer = Json.MAPPER.createGenerator(typeless)) {
                reply.writeTo(buffer, style);
            }
            JsonNode tree = Json.MAPPER.readTree(typeless.toByteArray());
            for (Map.Entry<String, JsonNode> entry : tree.properties()) {
                Optional<String> type = typeOf.apply(entry.getKey());
                if (entry.getValue() instanceof ObjectNode described
                        && described.get("mappings") instanceof ObjectNode mapping
                        && (type.isPresent() || !mapping.isEmpty())) {
                    described.putObject("mappings").set(type.orElse(TypedPath.DEFAULT_TYPE), mapping);
                }
            }
            json.writeTree(tree);
        });
    }

    private Response labelled(Response response, String fallback) {
        var known = new HashMap<String, String>();
        UnaryOperator<String> typeOf =
                index -> known.computeIfAbsent(index, _ -> names.ofIndex(index).orElse(fallback));
        return rewrite(response, reply -> (json, style) -> reply.writeTo(new TypeLabeller(json, typeOf), style));
    }

    private static Response rewrite(Response response, UnaryOperator<Reply> change) {
        return response.body() instanceof Response.Body.Structured(Reply reply)
                ? new Response(response.status(), response.headers(), new Response.Body.Structured(change.apply(reply)))
                : response;
    }
}
