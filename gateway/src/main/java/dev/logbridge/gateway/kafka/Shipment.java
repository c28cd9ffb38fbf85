package dev.logbridge.gateway.kafka;

import dev.logbridge.translator.document.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Slices of any number of partitions, and so of any number of tenants, that are stored together. */
record Shipment(List<Lane.Slice> slices) {
    /** Binary records can grow many times over as JSON, so a shipment may need several deliveries. */
    private static final long DELIVERY_BYTES = 16 << 20;

    /** @param pauses how long streams must rest for their tenants' rates, by name */
    record Result(int deadLetters, Map<String, Duration> pauses) {}

    /** Returns once each record is stored, dropped by a pipeline or among the dead letters. It can be run again. */
    Result store(LogSink sink, DeadLetters deadLetters) {
        var logs = new ArrayList<Delivery>();
        var records = new ArrayList<ConsumerRecord<byte[], byte[]>>();
        var letters = new ArrayList<DeadLetters.Letter>();
        var pauses = new HashMap<String, Duration>();
        Runnable deliver = () -> {
            Delivery.Outcome outcome = sink.deliver(logs);
            outcome.refusals()
                    .forEach(refusal ->
                            letters.add(new DeadLetters.Letter(records.get(refusal.place()), refusal.reason())));
            pauses.putAll(outcome.pauses());
            logs.clear();
            records.clear();
        };
        long bytes = 0;
        for (Lane.Slice slice : slices) {
            for (ConsumerRecord<byte[], byte[]> record : slice.records()) {
                try {
                    logs.add(slice.reader().read(record, slice.stream()));
                    records.add(record);
                    bytes += logs.getLast().source().length;
                } catch (UnreadableRecord e) {
                    letters.add(new DeadLetters.Letter(record, String.valueOf(e.getMessage())));
                }
                if (bytes >= DELIVERY_BYTES) {
                    deliver.run();
                    bytes = 0;
                }
            }
        }
        if (!logs.isEmpty()) {
            deliver.run();
        }
        deadLetters.send(letters);
        return new Result(letters.size(), pauses);
    }
}
