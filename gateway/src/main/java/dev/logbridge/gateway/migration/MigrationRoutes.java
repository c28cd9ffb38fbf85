package dev.logbridge.gateway.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.gateway.migration.flags.Flag;
import dev.logbridge.gateway.migration.flags.FlagStore;
import dev.logbridge.gateway.migration.shadow.Report;
import dev.logbridge.gateway.migration.shadow.ReportText;
import dev.logbridge.gateway.standby.Forwarder;
import dev.logbridge.translator.access.Clearance;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operator's API and page. */
record MigrationRoutes(FlagStore store, FlagChanges changes, Status status, Report report, Clock clock) {
    private static final String ROUTES = "/_logbridge/routes";

    void register(Router router) {
        router.on(Rule.MANAGE, "GET", ROUTES, ROUTES + "/{pattern}").handle(this::show);
        router.on(Rule.MANAGE, "PUT", ROUTES + "/{pattern}").params("force").handle(this::put);
        router.on(Rule.MANAGE, "DELETE", ROUTES + "/{pattern}").params("force").handle(request -> {
            checkSameSite(request);
            return change(existing(request.path("pattern")).pattern(), null, request.bool("force", false));
        });
        router.on(Rule.MANAGE, "GET", "/_logbridge/history")
                .handle(_ -> json(Json.MAPPER.createObjectNode().set("changes", status.history())));
        router.on(Rule.MANAGE, "GET", "/_logbridge/report")
                .handle(request -> request.param("format", "").equals("text")
                        ? Response.text(ReportText.of(report.toJson()))
                        : json(report.toJson()));
        router.on(Rule.MANAGE, "DELETE", "/_logbridge/report").handle(request -> {
            checkSameSite(request);
            report.clear();
            return Response.acknowledged();
        });
        asset(router, "/_logbridge", "index.html", "text/html");
        asset(router, "/_logbridge/migration.js", "migration.js", "text/javascript");
        asset(router, "/_logbridge/migration.css", "migration.css", "text/css");
    }

    private Response show(Request request) {
        ObjectNode routes = Json.MAPPER.createObjectNode();
        request
                .optionalPath("pattern")
                .map(pattern -> List.of(existing(pattern)))
                .orElse(store.current().all())
                .stream()
                .sorted(Comparator.comparing(Flag::pattern))
                .forEach(flag -> routes.set(flag.pattern(), status.of(flag)));
        return json(routes);
    }

    private Flag existing(String pattern) {
        return store.current()
                .named(pattern)
                .orElseThrow(() -> new RequestException(
                        404, "resource_not_found_exception", "there is no route [" + pattern + "]"));
    }

    private Response put(Request request) {
        checkSameSite(request);
        JsonObject body = request.requiredJson().object();
        Flag flag = Flag.parse(request.path("pattern"), body, clock.millis());
        boolean force = body.bool("force", request.bool("force", false));
        body.finish();
        return change(flag.pattern(), flag, force);
    }

    private Response change(String pattern, @Nullable Flag flag, boolean force) {
        Clearance clearance = Clearance.current();
        String user =
                clearance.isUnrestricted() ? "anonymous" : clearance.caller().name();
        FlagStore.Change change = Clearance.UNRESTRICTED.run(() -> changes.change(pattern, flag, force, user));
        ObjectNode reply = Json.MAPPER.createObjectNode().put("acknowledged", true);
        if (!change.overridden().isEmpty()) {
            change.overridden().forEach(reply.putArray("overridden")::add);
        }
        return json(reply);
    }

    /** A browser would not send these methods across sites unless allowed, but a proxy in front may allow it. */
    private static void checkSameSite(Request request) {
        String host = request.header(Forwarder.FORWARDED)
                .or(() -> request.header("host"))
                .orElse("");
        boolean foreign = request.header("sec-fetch-site")
                .map(site -> !site.equals("same-origin"))
                .or(() -> request.header("origin").map(origin -> !origin.endsWith("://" + host)))
                .orElse(false);
        if (foreign) {
            throw new RequestException(403, "security_exception", "a page of another site cannot change a migration");
        }
    }

    private static void asset(Router router, String path, String file, String type) {
        try (InputStream in = Objects.requireNonNull(MigrationRoutes.class.getResourceAsStream(file))) {
            Response page = Response.text(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                    .withHeader("Content-Type", type + "; charset=UTF-8")
                    .withHeader("X-Content-Type-Options", "nosniff")
                    .withHeader(
                            "Content-Security-Policy",
                            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'");
            router.on(Rule.MANAGE, "GET", path).handle(_ -> page);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Response json(JsonNode body) {
        return Response.of((json, _) -> json.writeTree(body)).withHeader("Cache-Control", "no-store");
    }
}
