package dev.logbridge.gateway.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.dialect.Dialect;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the upstream says of one caller. Each answer is asked for once, and lives as long as this object. */
final class Privileges {
    private static final List<String> INDEX_PRIVILEGES =
            List.of("read", "write", "index", "create", "view_index_metadata", "monitor", "manage", "create_index");
    private static final List<String> SINCE_7_9 = List.of("create_doc", "auto_configure");

    private final Endpoint asCaller;
    private final boolean recent;
    private final Map<String, JsonNode> indices = new ConcurrentHashMap<>();
    private volatile @Nullable JsonNode cluster;
    private volatile @Nullable List<String> narrowed;

    Privileges(Endpoint asCaller, Dialect dialect) {
        this.asCaller = asCaller;
        recent = dialect.major() > 7 || (dialect.major() == 7 && dialect.minor() >= 9);
    }

    boolean has(String privilege, String index) {
        if (!indices.containsKey(index)) {
            learn(List.of(index));
        }
        return indices.getOrDefault(index, MissingNode.getInstance())
                .path(privilege)
                .asBoolean();
    }

    void learn(Collection<String> names) {
        // The upstream would read a name between slashes as a regular expression. No index has such a name.
        List<String> unknown = names.stream()
                .filter(name -> !indices.containsKey(name) && !name.isEmpty() && !name.startsWith("/"))
                .toList();
        if (unknown.isEmpty()) {
            return;
        }
        ObjectNode question = Json.MAPPER.createObjectNode();
        ObjectNode wanted = question.putArray("index").addObject().put("allow_restricted_indices", true);
        unknown.forEach(wanted.putArray("names")::add);
        ArrayNode privileges = wanted.putArray("privileges");
        INDEX_PRIVILEGES.forEach(privileges::add);
        if (recent) {
            SINCE_7_9.forEach(privileges::add);
        }
        JsonNode answers = ask(question.toString()).path("index");
        unknown.forEach(name -> indices.put(name, answers.path(name)));
    }

    boolean hasOnCluster(String privilege) {
        JsonNode known = cluster;
        if (known == null) {
            known = ask("{\"cluster\": [\"all\", \"manage\"]}").path("cluster");
            cluster = known;
        }
        return known.path(privilege).asBoolean();
    }

    /** Whether a role may hide some of this index's documents or fields from the caller. */
    boolean isNarrowed(String index) {
        List<String> patterns = narrowed;
        if (patterns == null) {
            patterns = narrowedPatterns();
            narrowed = patterns;
        }
        return patterns.stream().anyMatch(pattern -> Wildcards.matches(pattern, index));
    }

    private List<String> narrowedPatterns() {
        Message reply = asCaller.get("/_security/user/_privileges");
        if (reply.status() == 400) {
            // Elasticsearch cannot list the privileges of an API key that has roles of its own.
            return List.of("*");
        }
        if (!reply.succeeded() || !reply.json().path("indices").isArray()) {
            throw unknown(reply.failure());
        }
        var patterns = new ArrayList<String>();
        for (JsonNode grant : reply.json().path("indices")) {
            if (!grant.path("query").isEmpty()
                    || grant.path("field_security").valueStream().anyMatch(Privileges::hides)) {
                grant.path("names").forEach(name -> patterns.add(widened(name.asText())));
            }
        }
        return patterns;
    }

    private static boolean hides(JsonNode fields) {
        boolean all = fields.path("grant")
                .valueStream()
                .anyMatch(name -> name.asText().equals("*"));
        return !all || !fields.path("except").isEmpty();
    }

    /** A pattern in which only {@code *} is special, and that matches at least what the role's does. */
    private static String widened(String pattern) {
        return pattern.startsWith("/") || pattern.contains("\\") ? "*" : pattern.replace('?', '*');
    }

    private JsonNode ask(String question) {
        try {
            return asCaller.require("POST", "/_security/user/_has_privileges", question);
        } catch (RequestException e) {
            throw unknown(e);
        }
    }

    static RequestException unknown(RequestException cause) {
        return new RequestException(
                503, "security_exception", "cannot ask the upstream what this caller may do: " + cause.reason());
    }
}
