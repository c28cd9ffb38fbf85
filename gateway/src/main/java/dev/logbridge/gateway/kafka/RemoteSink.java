package dev.logbridge.gateway.kafka;

import dev.logbridge.gateway.http.GatewayClient;
import dev.logbridge.translator.document.Delivery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;

/** Delivers to a gateway in another process, which owns the store and so is the one judge of repeats. */
public record RemoteSink(GatewayClient gateway) implements LogSink {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    @Override
    public Delivery.Outcome deliver(List<Delivery> logs) {
        try {
            return DeliveryFormat.readReply(gateway.post(DeliveryFormat.PATH, DeliveryFormat.write(logs), TIMEOUT));
        } catch (IOException e) {
            throw new UncheckedIOException(gateway.url() + " did not answer as a gateway does", e);
        }
    }
}
