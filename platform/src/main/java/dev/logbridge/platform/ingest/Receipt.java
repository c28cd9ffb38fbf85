package dev.logbridge.platform.ingest;

import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.write.Origin;
import dev.logbridge.platform.write.Source;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** The origins of the logs in one insert. It is an entry of that insert, so the two are stored together or not at all. */
final class Receipt {
    /** No namespace has this id, so nothing else reads the entry. */
    static final int NAMESPACE = 0;

    private final Map<String, Positions> byStream = new TreeMap<>();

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
        byStream.computeIfAbsent(origin.stream().name(), _ -> new Positions())
                .add(origin.position(), origin.position() + 1);
    }

    boolean isEmpty() {
        return byStream.isEmpty();
    }

    void forEach(BiConsumer<String, Positions> action) {
        byStream.forEach(action);
    }

    Entry toEntry(long sequence) {
        var text = new StringJoiner("\n");
        forEach((stream, positions) -> text.add(stream + "\t" + positions));
        Source source = Source.of(text.toString().getBytes(StandardCharsets.UTF_8));
        return new Entry(sequence, NAMESPACE, "", "", 1, 0, 0, false, source);
    }
}
