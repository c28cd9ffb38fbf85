package dev.logbridge.gateway.kafka;

import dev.logbridge.gateway.capnp.CapnpDecoder;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.translator.document.Delivery;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Turns the records of one entry of {@code kafka.topics} into logs. It is thread-safe. */
final class RecordReader {
    /** Keeps a batch well below the largest request that a gateway takes. */
    static final int MAX_LOG_BYTES = 64 << 20;

    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(StandardCharsets.UTF_8);

    private final KafkaSettings.Topic topic;
    private final Pattern names;
    private final @Nullable CapnpDecoder capnp;

    RecordReader(KafkaSettings.Topic topic) {
        this.topic = topic;
        names = Pattern.compile(topic.regex());
        KafkaSettings.Capnp format = topic.capnp();
        capnp = format == null ? null : CapnpDecoder.of(format.schema(), format.struct(), format.packed());
    }

    boolean reads(String topicName) {
        return names.matcher(topicName).matches();
    }

    Delivery read(ConsumerRecord<byte[], byte[]> record, Origin.Stream stream) throws UnreadableRecord {
        byte[] value = record.value();
        if (value == null || value.length == 0) {
            throw new UnreadableRecord("the record has no value");
        }
        byte[] log = capnp == null ? withoutByteOrderMark(value) : decode(capnp, value);
        if (log.length > MAX_LOG_BYTES) {
            throw new UnreadableRecord("the log has " + log.length + " bytes, and the limit is " + MAX_LOG_BYTES);
        }
        IndexTemplate index = topic.index();
        return new Delivery(
                new Origin(stream, record.offset()),
                index == null ? record.topic() : index.nameFor(log),
                topic.pipeline(),
                log);
    }

    private static byte[] decode(CapnpDecoder capnp, byte[] message) throws UnreadableRecord {
        try {
            return capnp.toJson(message);
        } catch (IOException e) {
            throw new UnreadableRecord("the record is not the expected Cap'n Proto message: " + e.getMessage());
        }
    }

    private static byte[] withoutByteOrderMark(byte[] json) {
        return Arrays.mismatch(json, BYTE_ORDER_MARK) == BYTE_ORDER_MARK.length
                ? Arrays.copyOfRange(json, BYTE_ORDER_MARK.length, json.length)
                : json;
    }
}
