package dev.logbridge.gateway.kafka;

import dev.logbridge.platform.write.Origin;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * An unbroken reading of a partition from an offset on, perhaps by several consumers in turn. It travels in the note of
 * each committed offset. An operator who moves the offset thereby starts a new run, so whatever was skipped is never
 * taken for done.
 *
 * @param topicId tells a topic from an earlier one of the same name
 */
record Run(String topicId, long start) {
    private static final Pattern NOTE = Pattern.compile("logbridge (\\S+) (\\d{1,18}) (\\d{1,18})");

    /** The run that a consumer continues or starts, when the first record that it gets has this offset. */
    static Run at(String topicId, long offset, @Nullable OffsetAndMetadata committed) {
        if (committed != null && committed.offset() <= offset) {
            Matcher note = NOTE.matcher(committed.metadata());
            if (note.matches()
                    && note.group(1).equals(topicId)
                    && Long.parseLong(note.group(3)) == committed.offset()) {
                return new Run(topicId, Math.min(Long.parseLong(note.group(2)), offset));
            }
        }
        return new Run(topicId, offset);
    }

    OffsetAndMetadata after(ConsumerRecord<?, ?> done) {
        long next = done.offset() + 1;
        return new OffsetAndMetadata(next, done.leaderEpoch(), "logbridge " + topicId + " " + start + " " + next);
    }

    /**
     * The stream of a record, when all before it in the run are done. A partition that loses its newest records gives
     * their offsets out again, under a new leader's epoch, so the epoch is part of the name.
     */
    Origin.Stream streamOf(ConsumerRecord<?, ?> record, String group) {
        String name = "kafka %s %s %d %d %s"
                .formatted(
                        record.topic(),
                        topicId,
                        record.partition(),
                        record.leaderEpoch().orElse(-1),
                        group);
        return new Origin.Stream(name, start, record.offset());
    }
}
