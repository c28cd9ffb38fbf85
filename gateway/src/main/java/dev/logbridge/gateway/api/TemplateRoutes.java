package dev.logbridge.gateway.api;

import static dev.logbridge.gateway.api.IndexRoutes.acknowledge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.admin.IndexAdministration;
import dev.logbridge.translator.admin.LifecyclePolicies;
import dev.logbridge.translator.admin.Templates;
import dev.logbridge.translator.admin.TreeReply;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.index.IndexOptions;
import dev.logbridge.translator.ingest.IngestPipelines;
import java.util.List;

/** What shippers set up before they write: templates, data streams, lifecycle policies and ingest pipelines. */
final class TemplateRoutes {
    private final IndexCatalog catalog;
    private final IndexAdministration admin;
    private final IngestPipelines pipelines;

    TemplateRoutes(Services services) {
        catalog = services.catalog();
        admin = services.documents().administration();
        pipelines = services.documents().pipelines();
    }

    void register(Router router) {
        registerTemplates(router, "/_template", Templates.Kind.LEGACY);
        registerTemplates(router, "/_index_template", Templates.Kind.COMPOSABLE);
        registerTemplates(router, "/_component_template", Templates.Kind.COMPONENT);
        router.on(Rule.MONITOR, "POST", "/_index_template/_simulate_index/{name}")
                .handle(this::simulateIndex);
        registerDataStreams(router);
        registerPolicies(router);
        registerPipelines(router);
    }

    private void registerTemplates(Router router, String path, Templates.Kind kind) {
        Templates templates = admin.templates();
        router.on(Rule.MANAGE, "PUT,POST", path + "/{name}")
                .params("create", "cause", "timeout")
                .params(kind == Templates.Kind.LEGACY ? List.of("order") : List.of())
                .handle(request -> acknowledge(() ->
                        templates.put(kind, request.path("name"), template(request), request.bool("create", false))));
        router.on(Rule.MONITOR, "GET,HEAD", path, path + "/{name}")
                .params("local", "flat_settings")
                .handle(request -> Response.of(
                        templates.get(kind, request.pathList("name"), request.bool("flat_settings", false))));
        router.on(Rule.MANAGE, "DELETE", path + "/{name}")
                .params("timeout")
                .handle(request -> acknowledge(() -> templates.delete(kind, request.path("name"))));
    }

    private void registerDataStreams(Router router) {
        router.on(Rule.ADMIN, "PUT", "/_data_stream/{name}")
                .params("timeout")
                .handle(request -> acknowledge(() -> admin.creator().createDataStream(request.path("name"))));
        router.on(Rule.DESCRIBE, "GET,HEAD", "/_data_stream", "/_data_stream/{name}")
                .params("expand_wildcards")
                .handle(request -> Response.of(admin.dataStreams().get(request.pathList("name"))));
        router.on(Rule.ADMIN, "DELETE", "/_data_stream/{name}")
                .params("timeout")
                .handle(request -> acknowledge(() -> admin.dataStreams().delete(request.pathList("name"))));
    }

    private void registerPolicies(Router router) {
        LifecyclePolicies policies = admin.policies();
        router.on(Rule.MANAGE, "PUT", "/_ilm/policy/{name}")
                .params("timeout")
                .handle(request -> acknowledge(() -> policies.put(request.path("name"), request.requiredJson())));
        router.on(Rule.MONITOR, "GET,HEAD", "/_ilm/policy", "/_ilm/policy/{name}")
                .params("timeout")
                .handle(request -> Response.of(policies.get(request.pathList("name"))));
        router.on(Rule.MANAGE, "DELETE", "/_ilm/policy/{name}")
                .params("timeout")
                .handle(request -> acknowledge(() -> policies.delete(request.path("name"))));
        router.on(Rule.KNOWN, "GET", "/_ilm/status")
                .handle(_ -> Response.of(new TreeReply(TreeReply.object().put("operation_mode", "RUNNING"))));
        router.on(Rule.DESCRIBE, "GET", "/{index}/_ilm/explain")
                .handle(request ->
                        Response.of(policies.explain(catalog.indices(request.path("index"), IndexOptions.MANAGE))));
        router.on(Rule.ADMIN, "POST", "/{index}/_ilm/remove")
                .handle(request -> Response.of(admin.indices().removePolicy(request.path("index"))));
    }

    private void registerPipelines(Router router) {
        router.on(Rule.MANAGE, "PUT", "/_ingest/pipeline/{id}")
                .params("timeout")
                .handle(request -> acknowledge(() -> pipelines.put(request.path("id"), request.requiredJson())));
        router.on(Rule.MONITOR, "GET", "/_ingest/pipeline", "/_ingest/pipeline/{id}")
                .handle(request -> Response.of(pipelines.get(request.pathList("id"))));
        router.on(Rule.MANAGE, "DELETE", "/_ingest/pipeline/{id}")
                .params("timeout")
                .handle(request -> acknowledge(() -> pipelines.delete(request.path("id"))));
        router.on(Rule.MONITOR, "GET,POST", "/_ingest/pipeline/_simulate", "/_ingest/pipeline/{id}/_simulate")
                .params("verbose")
                .handle(request -> Response.of(pipelines.simulate(
                        request.optionalPath("id"), request.requiredJson(), request.bool("verbose", false))));
    }

    private Response simulateIndex(Request request) {
        if (request.hasBody()) {
            throw RequestException.unsupported("a template in the body of [_simulate_index]");
        }
        return Response.of(admin.templates().simulate(request.path("name")));
    }

    private static JsonValue template(Request request) {
        JsonValue body = request.requiredJson();
        if (body.node() instanceof ObjectNode options && !options.has("order")) {
            request.longParam("order").ifPresent(order -> options.put("order", order));
        }
        return body;
    }
}
