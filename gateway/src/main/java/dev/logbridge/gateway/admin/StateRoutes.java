package dev.logbridge.gateway.admin;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.platform.admin.Administration;
import dev.logbridge.platform.admin.Declaration;
import dev.logbridge.platform.admin.DeclarationException;
import dev.logbridge.platform.admin.Step;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code logbridge admin} calls. */
public final class StateRoutes {
    public static final String PATH = "/_logbridge/state";

    private final Administration administration;

    public StateRoutes(Administration administration) {
        this.administration = administration;
    }

    public void register(Router router) {
        router.on(Rule.MANAGE, "POST", PATH + "/_plan").handle(request -> plan(request, administration::plan));
        router.on(Rule.MANAGE, "PUT", PATH)
                .params("confirm")
                .handle(request ->
                        plan(request, wanted -> administration.declare(wanted, request.bool("confirm", false))));
        router.on(Rule.MONITOR, "GET", PATH).handle(_ -> {
            Administration.Status status = administration.status();
            ObjectNode reply = Json.MAPPER.createObjectNode();
            write(status.pending(), status.running(), reply.putArray("pending"));
            status.failures().forEach(reply.putArray("failures")::add);
            new TreeMap<>(status.troubles()).forEach(reply.putObject("out_of_service")::put);
            return Response.of((json, _) -> json.writeTree(reply));
        });
    }

    private static Response plan(Request request, Function<Declaration, List<Step>> planner) {
        Declaration wanted = StateFile.parse(request.requiredJson());
        ObjectNode reply = Json.MAPPER.createObjectNode();
        try {
            write(planner.apply(wanted), null, reply.putArray("steps"));
        } catch (DeclarationException e) {
            throw RequestException.illegalArgument(String.valueOf(e.getMessage()));
        }
        return Response.of((json, _) -> json.writeTree(reply));
    }

    private static void write(List<Step> steps, @Nullable Step running, ArrayNode out) {
        steps.forEach(step -> out.addObject()
                .put("step", step.description())
                .put("destroys_data", step.destroysData())
                .put("running", step.equals(running)));
    }
}
