package dev.logbridge.gateway.kafka;

import dev.logbridge.platform.write.Origin;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * The records of one partition that have been fetched and are not yet stored. At most one slice of them is on its way,
 * which keeps their order and makes the offset to commit plain. Only the polling thread touches a lane.
 */
final class Lane {
    /** What a record costs in memory beside its bytes. */
    private static final int RECORD_OVERHEAD = 200;

    private static final Duration FIRST_RETRY = Duration.ofMillis(250);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(4);

    private final RecordReader reader;
    private final Deque<Fetched> waiting = new ArrayDeque<>();
    private @Nullable Run run;
    private long nextOffset;
    private long bytes;
    private boolean busy;
    private boolean suspect;
    private boolean overRate;
    private Duration retry = FIRST_RETRY;
    private long restsUntilNanos = System.nanoTime();
    private long servedNanos = System.nanoTime();
    private @Nullable OffsetAndMetadata done;
    private boolean committed = true;

    private record Fetched(ConsumerRecord<byte[], byte[]> record, Run run) {}

    /** Consecutive records of one stream. */
    record Slice(
            Lane lane,
            RecordReader reader,
            Origin.Stream stream,
            List<ConsumerRecord<byte[], byte[]>> records,
            long bytes) {}

    Lane(RecordReader reader) {
        this.reader = reader;
    }

    /** @param starter finds the run of a record that follows no other: the first, or one after a step back */
    void add(ConsumerRecord<byte[], byte[]> record, Function<ConsumerRecord<byte[], byte[]>, Run> starter) {
        if (run == null || record.offset() < nextOffset) {
            run = starter.apply(record);
        }
        nextOffset = record.offset() + 1;
        waiting.add(new Fetched(record, run));
        bytes += size(record);
    }

    /** Lets go of the records of a lane that is held back, and gives the offset from which to fetch them again. */
    OptionalLong giveBack() {
        if (busy
                || !(suspect || overRate)
                || waiting.isEmpty()
                || waiting.getFirst().run() != run) {
            return OptionalLong.empty();
        }
        nextOffset = waiting.getFirst().record().offset();
        waiting.clear();
        bytes = 0;
        return OptionalLong.of(nextOffset);
    }

    long bytes() {
        return bytes;
    }

    boolean isBusy() {
        return busy;
    }

    boolean isResting(long nanos) {
        return nanos - restsUntilNanos < 0;
    }

    boolean isReady(long nanos) {
        return !busy && !waiting.isEmpty() && !isResting(nanos);
    }

    /** Whether it was in a batch that failed for no known reason, and so must not hold up other lanes. */
    boolean isSuspect() {
        return suspect;
    }

    long servedNanos() {
        return servedNanos;
    }

    /** The oldest records, and at least one. They stay here until {@link #stored}. */
    Slice take(long maxBytes, String group) {
        Fetched first = waiting.getFirst();
        var records = new ArrayList<ConsumerRecord<byte[], byte[]>>();
        long taken = 0;
        for (Fetched next : waiting) {
            if (taken >= maxBytes
                    || next.run() != first.run()
                    || !next.record().leaderEpoch().equals(first.record().leaderEpoch())) {
                break;
            }
            records.add(next.record());
            taken += size(next.record());
        }
        busy = true;
        servedNanos = System.nanoTime();
        return new Slice(this, reader, first.run().streamOf(first.record(), group), records, taken);
    }

    void stored(Slice slice, Duration rest) {
        done = waiting.getFirst().run().after(slice.records().getLast());
        committed = false;
        slice.records().forEach(_ -> waiting.removeFirst());
        bytes -= slice.bytes();
        suspect = false;
        overRate = rest.isPositive();
        retry = FIRST_RETRY;
        restFor(rest);
    }

    void failed(boolean unexplained) {
        suspect |= unexplained;
        restFor(retry);
        retry = Collections.min(List.of(retry.multipliedBy(2), LONGEST_RETRY));
    }

    /** The offset after the last record that is done, if there is one. */
    Optional<OffsetAndMetadata> done() {
        return Optional.ofNullable(done);
    }

    boolean isCommitted() {
        return committed;
    }

    void setCommitted(boolean sent) {
        committed = sent;
    }

    private void restFor(Duration time) {
        busy = false;
        restsUntilNanos = System.nanoTime() + time.toNanos();
    }

    private static long size(ConsumerRecord<byte[], byte[]> record) {
        long size = RECORD_OVERHEAD + record.serializedKeySize() + record.serializedValueSize();
        for (Header header : record.headers()) {
            size += RECORD_OVERHEAD + (header.value() == null ? 0 : header.value().length);
        }
        return size;
    }
}
