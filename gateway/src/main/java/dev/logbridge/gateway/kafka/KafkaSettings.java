package dev.logbridge.gateway.kafka;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What to read from Kafka, and where it goes.
 *
 * @param client properties of Kafka's own clients, such as those of SASL and TLS
 */
public record KafkaSettings(
        List<String> brokers, String group, String deadLetters, List<Topic> topics, Map<String, String> client) {
    public KafkaSettings {
        brokers = List.copyOf(brokers);
        topics = List.copyOf(topics);
        client = Map.copyOf(client);
    }

    /**
     * @param name a regular expression if {@code isPattern}
     * @param index null is the topic's own name
     * @param capnp null if the records are JSON
     */
    public record Topic(
            String name,
            boolean isPattern,
            @Nullable IndexTemplate index,
            @Nullable String pipeline,
            @Nullable Capnp capnp) {
        String regex() {
            return isPattern ? name : Pattern.quote(name);
        }
    }

    public record Capnp(Path schema, String struct, boolean packed) {}

    /** Leaves out the client's properties, which hold passwords. */
    @Override
    public String toString() {
        return "KafkaSettings[" + brokers + ", " + group + "]";
    }
}
