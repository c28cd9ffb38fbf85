package dev.logbridge.gateway.migration.copy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.upstream.Endpoint;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.translator.mapping.Wildcards;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Copies the templates, lifecycle policies and pipelines that a pattern's future indices and writes will need. */
public final class SharedDefinitions {
    /** @param needed the pattern's writes would go wrong without it */
    public record Failure(String what, String reason, boolean needed) {
        @Override
        public String toString() {
            return what + " cannot be copied: " + reason;
        }
    }

    /** Newer versions add these to what they store, and do not take them back. */
    private static final List<String> BOOKKEEPING =
            List.of("created_date", "created_date_millis", "modified_date", "modified_date_millis");

    private final Origin origin;
    private final Endpoint replica;
    private final List<Failure> failures = new ArrayList<>();
    private final Set<String> components = new TreeSet<>();
    private final Set<String> policies = new TreeSet<>();
    private final Set<String> pipelines = new TreeSet<>();

    private SharedDefinitions(Origin origin, Replica replica) {
        this.origin = origin;
        this.replica = replica.server();
    }

    public static List<Failure> copy(Origin origin, Replica replica, String pattern) {
        var copy = new SharedDefinitions(origin, replica);
        copy.copy(pattern);
        return copy.failures;
    }

    private void copy(String pattern) {
        var composable = new TreeMap<String, JsonNode>();
        list("/_index_template").path("index_templates").forEach(entry -> {
            JsonNode template = entry.path("index_template");
            if (overlaps(template, pattern)) {
                composable.put(entry.path("name").asText(), template);
                template.path("composed_of").forEach(name -> components.add(name.asText()));
            }
        });
        list("/_component_template").path("component_templates").forEach(entry -> {
            if (components.contains(entry.path("name").asText())) {
                template("_component_template", entry.path("name").asText(), entry.path("component_template"));
            }
        });
        composable.forEach((name, template) -> template("_index_template", name, template));
        list("/_template").forEachEntry((name, template) -> {
            if (overlaps(template, pattern)) {
                template("_template", name, template);
            }
        });
        note(list(Endpoint.segment(pattern) + "/_settings/index.*_pipeline,index.lifecycle.name"));
        list("/_ilm/policy").forEachEntry((name, policy) -> {
            if (policies.contains(name)) {
                put("_ilm/policy", name, Json.MAPPER.createObjectNode().set("policy", policy.path("policy")), false);
            }
        });
        // A shipper may name any pipeline, so all are tried.
        list("/_ingest/pipeline")
                .forEachEntry((name, pipeline) -> put("_ingest/pipeline", name, pipeline, pipelines.contains(name)));
    }

    /** Whether some name could match both. It errs towards yes. */
    private static boolean overlaps(JsonNode template, String pattern) {
        return template.path("index_patterns")
                .valueStream()
                .map(JsonNode::asText)
                .anyMatch(theirs -> {
                    if (!Wildcards.isPattern(theirs)) {
                        return Flag.covers(pattern, theirs);
                    }
                    if (!Wildcards.isPattern(pattern)) {
                        return Wildcards.matches(theirs, pattern);
                    }
                    String one = Wildcards.prefix(theirs);
                    String other = Wildcards.prefix(pattern);
                    return (one.startsWith(other) || other.startsWith(one))
                            && (pattern.startsWith(".") || !one.startsWith("."));
                });
    }

    private void template(String api, String name, JsonNode template) {
        note(template);
        put(api, name, template, true);
    }

    private void note(JsonNode definition) {
        for (JsonNode settings : definition.findValues("settings")) {
            Stream.of("/index/default_pipeline", "/index/final_pipeline")
                    .forEach(key -> pipelines.add(settings.at(key).asText()));
            policies.add(settings.at("/index/lifecycle/name").asText());
        }
    }

    /** Older versions, and builds without X-Pack, lack some of these APIs. */
    private JsonNode list(String uri) {
        Message reply = origin.server().get(uri);
        return List.of(400, 404, 405).contains(reply.status())
                ? MissingNode.getInstance()
                : reply.orThrow().json();
    }

    private void put(String api, String name, JsonNode body, boolean needed) {
        if (body instanceof ObjectNode object) {
            object.remove(BOOKKEEPING);
        }
        String types = api.equals("_template")
                ? "?include_type_name=" + origin.dialect().wrapsMappingsInType()
                : "";
        Message reply = replica.send(
                "PUT",
                "/" + api + Endpoint.segment(name) + types,
                body.toString().getBytes(StandardCharsets.UTF_8));
        if (reply.status() == 400) {
            failures.add(new Failure("[" + api + "/" + name + "]", reply.problem(), needed));
        } else {
            reply.orThrow();
        }
    }
}
