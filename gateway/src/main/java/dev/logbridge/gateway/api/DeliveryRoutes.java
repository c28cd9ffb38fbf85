package dev.logbridge.gateway.api;

import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.gateway.kafka.DeliveryFormat;
import dev.logbridge.gateway.kafka.LogSink;

/** Takes the logs that a lone {@code ingest} has read from Kafka. */
final class DeliveryRoutes {
    private final LogSink sink;

    DeliveryRoutes(Services services) {
        sink = services.logSink();
    }

    void register(Router router) {
        // Whoever can say that a position is stored can make any index miss that log.
        router.on(Rule.MANAGE, "POST", DeliveryFormat.PATH)
                .handle(request ->
                        Response.of(DeliveryFormat.reply(sink.deliver(DeliveryFormat.read(request.requiredBody())))));
    }
}
