package dev.logbridge.gateway.migration.sync;

import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.gateway.migration.copy.Definition;
import dev.logbridge.gateway.migration.copy.Page;
import dev.logbridge.gateway.migration.copy.Progress;
import dev.logbridge.gateway.migration.copy.Replica;
import dev.logbridge.gateway.migration.copy.Topology;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a {@link Replica} calls. A gateway without an upstream has these routes too. */
public final class CopyRoutes {
    private final Copies copies;
    private final Ledger ledger;
    private final Traffic traffic;
    private final @Nullable Follower follower;
    private final Clock clock;

    public CopyRoutes(Copies copies, Ledger ledger, Traffic traffic, @Nullable Follower follower, Clock clock) {
        this.copies = copies;
        this.ledger = ledger;
        this.traffic = traffic;
        this.follower = follower;
        this.clock = clock;
    }

    public void register(Router router) {
        String index = Replica.PATH + "/{index}";
        router.on(Rule.MANAGE, "PUT", index).params("overwrite").handle(this::define);
        router.on(Rule.MANAGE, "POST", Replica.PATH + "/_drain").handle(_ -> {
            long now = clock.millis();
            traffic.drain();
            return json(Map.of("time", now));
        });
        router.on(Rule.MANAGE, "POST", index + "/_logs")
                .handle(request -> json(copies.store(
                        request.path("index"),
                        Page.parse(request.requiredBody()).logs())));
        router.on(Rule.MANAGE, "PUT", index + "/_progress").handle(request -> {
            copies.require(request.path("index"));
            ledger.update(List.of(request.path("index")), copy -> copy.withProgress(body(request, Progress.class)));
            return Response.acknowledged();
        });
        router.on(Rule.MANAGE, "PUT", index + "/_verified").handle(request -> {
            copies.verified(request.path("index"), body(request, Progress.class));
            return Response.acknowledged();
        });
    }

    private Response define(Request request) {
        Definition definition = body(request, Definition.class);
        Topology.Remote index = definition.index();
        if (follower != null
                && follower.refresh()
                        .index(index.name())
                        .filter(own -> own.uuid().equals(index.uuid()))
                        .isEmpty()) {
            throw Copies.conflict("this [" + index.name() + "] is not the one in the gateway's upstream; check --from");
        }
        boolean overwrite = request.bool("overwrite", false);
        copies.define(List.of(definition), _ -> overwrite);
        Ledger.Copy copy = copies.require(index.name());
        // Without an upstream, anybody may have written to the index.
        return json(new Replica.Standing(copy.progress(), copy.verified(), follower != null && !copy.diverged()));
    }

    private static <T> T body(Request request, Class<T> type) {
        Json.checkTokens(request.body(), 0, request.body().length);
        try {
            return Json.MAPPER
                    .readerFor(type)
                    .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .readValue(request.requiredBody());
        } catch (IOException e) {
            throw RequestException.parsing("not what logbridge migrate sends: " + e.getMessage());
        }
    }

    private static Response json(Object value) {
        return Response.of((json, _) -> Json.MAPPER.writeValue(json, value));
    }
}
