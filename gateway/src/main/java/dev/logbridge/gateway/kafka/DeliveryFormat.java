package dev.logbridge.gateway.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.document.Delivery;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Deliveries and their outcome between a lone {@code ingest} and a gateway. A request is a line of JSON that describes
 * the logs, and then their bytes end to end, because a record may hold anything.
 */
public final class DeliveryFormat {
    public static final String PATH = "/_logbridge/deliveries";

    private DeliveryFormat() {}

    /** Consecutive logs of one stream, for one pipeline. The arrays have an element for each. */
    record Group(
            Origin.Stream stream,
            @Nullable String pipeline,
            List<Long> positions,
            List<String> indices,
            List<Integer> lengths) {}

    record Head(List<Group> groups) {}

    record Answer(List<Delivery.Refusal> refusals, Map<String, Long> pauseMillis) {}

    static byte[] write(List<Delivery> logs) throws IOException {
        var groups = new ArrayList<Group>();
        for (Delivery log : logs) {
            if (groups.isEmpty()
                    || !groups.getLast().stream().equals(log.origin().stream())
                    || !Objects.equals(groups.getLast().pipeline(), log.pipeline())) {
                groups.add(new Group(
                        log.origin().stream(),
                        log.pipeline(),
                        new ArrayList<>(),
                        new ArrayList<>(),
                        new ArrayList<>()));
            }
            groups.getLast().positions().add(log.origin().position());
            groups.getLast().indices().add(log.index());
            groups.getLast().lengths().add(log.source().length);
        }
        byte[] head = Json.MAPPER.writeValueAsBytes(new Head(groups));
        ByteBuffer body = ByteBuffer.allocate(head.length
                + 1
                + logs.stream().mapToInt(log -> log.source().length).sum());
        body.put(head).put((byte) '\n');
        logs.forEach(log -> body.put(log.source()));
        return body.array();
    }

    public static List<Delivery> read(byte[] body) {
        int end = 0;
        while (end < body.length && body[end] != '\n') {
            end++;
        }
        try {
            var sources = ByteBuffer.wrap(body).position(end + 1);
            var logs = new ArrayList<Delivery>();
            for (Group group : Json.MAPPER.readValue(body, 0, end, Head.class).groups()) {
                for (int i = 0; i < group.positions().size(); i++) {
                    int length = Objects.checkIndex(group.lengths().get(i), sources.remaining() + 1);
                    byte[] source = new byte[length];
                    sources.get(source);
                    logs.add(new Delivery(
                            new Origin(
                                    Objects.requireNonNull(group.stream()),
                                    group.positions().get(i)),
                            Objects.requireNonNull(group.indices().get(i)),
                            group.pipeline(),
                            source));
                }
            }
            return logs;
        } catch (IOException | RuntimeException e) {
            throw RequestException.parsing("the body is not what `logbridge ingest` sends: " + e.getMessage());
        }
    }

    public static Reply reply(Delivery.Outcome outcome) {
        var pauses = new TreeMap<String, Long>();
        outcome.pauses().forEach((stream, pause) -> pauses.put(stream, pause.toMillis()));
        JsonNode answer = Json.MAPPER.valueToTree(new Answer(outcome.refusals(), pauses));
        return (json, _) -> Json.MAPPER.writeTree(json, answer);
    }

    static Delivery.Outcome readReply(byte[] body) throws IOException {
        Answer answer = Json.MAPPER.readValue(body, Answer.class);
        var pauses = new HashMap<String, Duration>();
        answer.pauseMillis().forEach((stream, millis) -> pauses.put(stream, Duration.ofMillis(millis)));
        return new Delivery.Outcome(answer.refusals(), pauses);
    }
}
