package dev.logbridge.platform.ingest;

import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.platform.write.Source;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The origins of the logs in one insert. It is an entry of that insert, so the two are stored together or not at all. */
final class Receipt {
    /** No namespace has this id, so nothing else reads the entry. */
    static final int NAMESPACE = 0;

    private final Map<String, Positions> byStream = new TreeMap<>();

    /** The consecutive positions that were added last. Writers wait while a receipt is made, so it must be quick. */
    private Origin.@Nullable Stream runStream;

    private long runFrom;
    private long runUntil;

    static Receipt of(Entry entry) {
        var receipt = new Receipt();
        Source text = entry.source();
        new String(text.bytes(), text.offset(), text.length(), StandardCharsets.UTF_8)
                .lines()
                .map(line -> line.split("\t"))
                .forEach(line -> receipt.byStream.put(line[0], Positions.parse(line[1])));
        return receipt;
    }

    void add(Origin origin) {
        if (origin.stream() != runStream || origin.position() != runUntil) {
            endRun();
            runStream = origin.stream();
            runFrom = origin.position();
        }
        runUntil = origin.position() + 1;
    }

    private void endRun() {
        if (runStream != null) {
            byStream.computeIfAbsent(runStream.name(), _ -> new Positions()).add(runFrom, runUntil);
            runStream = null;
        }
    }

    boolean isEmpty() {
        return byStream.isEmpty() && runStream == null;
    }

    void forEach(BiConsumer<String, Positions> action) {
        endRun();
        byStream.forEach(action);
    }

    Entry toEntry(long sequence) {
        var text = new StringJoiner("\n");
        forEach((stream, positions) -> text.add(stream + "\t" + positions));
        Source source = Source.of(text.toString().getBytes(StandardCharsets.UTF_8));
        return new Entry(sequence, NAMESPACE, "", "", 1, 0, 0, false, source);
    }
}
