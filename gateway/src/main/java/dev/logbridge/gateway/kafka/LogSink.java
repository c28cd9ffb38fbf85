package dev.logbridge.gateway.kafka;

import dev.logbridge.translator.document.Delivery;
import java.util.List;

/** Where logs go: the gateway that this process is, or another. */
@FunctionalInterface
public interface LogSink {
    /** Returns once the logs are on disk. After a failure they can be delivered again, and none is stored twice. */
    Delivery.Outcome deliver(List<Delivery> logs);
}
