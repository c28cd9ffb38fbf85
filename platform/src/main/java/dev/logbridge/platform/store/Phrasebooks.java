package dev.logbridge.platform.store;

import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.clickhouse.Bytes;
import dev.logbridge.platform.write.Source;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** One table's {@link Phrasebook}s, numbered from 1. A book never changes; a new one is made when the logs do. */
final class Phrasebooks {
    static final String KIND = "platform.phrasebook";
    private static final int SAMPLE_LOGS = 4000;
    private static final int SAMPLE_BYTES = 4 << 20;
    /** Smaller writes are not sampled, so that thousands of quiet tables hold no samples in memory. */
    private static final int SAMPLED_FROM_LOGS = 20;

    private static final long LOGS_BETWEEN_REVIEWS = 2_000_000;
    private static final double WORTHWHILE_GAIN = 0.8;

    private final Metadata metadata;
    private final String table;
    private final Map<Integer, Phrasebook> books = new ConcurrentHashMap<>();
    private final List<Source> samples = new ArrayList<>();
    private int sampledBytes;
    private int newest;
    private long logsUntilReview;

    Phrasebooks(Metadata metadata, String table) {
        this.metadata = metadata;
        this.table = table;
        findNewest();
    }

    /** What gives another table these books, under the same numbers, so that entries can be copied as they are. */
    List<Metadata.Change> copiesFor(Phrasebooks other) {
        return IntStream.rangeClosed(1, newest)
                .mapToObj(number -> new Metadata.Change(
                        KIND, other.key(number), metadata.get(KIND, key(number)).orElseThrow()))
                .toList();
    }

    void findNewest() {
        while (metadata.get(KIND, key(newest + 1)).isPresent()) {
            newest++;
        }
        logsUntilReview = newest == 0 ? 0 : LOGS_BETWEEN_REVIEWS;
    }

    Phrasebook get(int number) {
        return books.computeIfAbsent(
                number, _ -> Phrasebook.parse(metadata.get(KIND, key(number)).orElseThrow()));
    }

    /** The number of the book to write these with, which is on disk, or 0 for none. Only the table's writer calls it. */
    int chooseFor(List<Entry> entries) {
        logsUntilReview -= entries.size();
        if (logsUntilReview <= 0 && entries.size() >= SAMPLED_FROM_LOGS) {
            for (Entry entry : entries) {
                Source source = entry.source();
                int length = Math.min(source.length(), SAMPLE_BYTES / 64);
                samples.add(Source.of(Arrays.copyOfRange(source.bytes(), source.offset(), source.offset() + length)));
                sampledBytes += length;
                if (samples.size() >= SAMPLE_LOGS || sampledBytes >= SAMPLE_BYTES) {
                    review();
                    break;
                }
            }
        }
        return newest;
    }

    private void review() {
        List<Source> taken = List.copyOf(samples);
        samples.clear();
        sampledBytes = 0;
        // Judged on logs that it was not made from, or a new book would always look better.
        int cut = newest == 0 ? taken.size() : taken.size() * 3 / 4;
        Phrasebook candidate = Phrasebook.learn(taken.subList(0, cut));
        List<Source> trial = taken.subList(cut, taken.size());
        if (newest == 0 || size(candidate, trial) < size(get(newest), trial) * WORTHWHILE_GAIN) {
            metadata.put(KIND, key(newest + 1), candidate.stored());
            books.put(++newest, candidate);
        }
        logsUntilReview = LOGS_BETWEEN_REVIEWS;
    }

    private static int size(Phrasebook book, List<Source> sources) {
        var out = new Bytes(1024);
        sources.forEach(source -> book.encode(source, out));
        return out.size();
    }

    private String key(int number) {
        return table + " " + number;
    }
}
