package dev.logbridge.platform.ingest;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Entry;
import dev.logbridge.platform.store.Slot;
import dev.logbridge.platform.write.Analysis;
import dev.logbridge.platform.write.FieldSink;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.platform.write.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Logs of one namespace, turned into columns by one thread, and then kept until their table is flushed. */
final class RowBlock implements FieldSink {
    final Catalog.Tenant tenant;
    private final Map<String, ValueBuffer> byField = new HashMap<>();
    private final List<ValueBuffer> buffers = new ArrayList<>();
    private final Deque<Element> enclosing = new ArrayDeque<>();
    private Element current = Element.ROOT;
    private final ValueBuffer rowStart = new ValueBuffer(Slot.UNTIMED);
    private ValueBuffer previous = rowStart;
    private int elementsInRow;
    private int row = -1;
    private long[] sequences = new long[0];
    private String[] ids = new String[0];

    private record Element(String path, int number) {
        static final Element ROOT = new Element("", -1);
    }

    RowBlock(Catalog.Tenant tenant) {
        this.tenant = tenant;
    }

    /** Returns the log's row. A row that is never given a sequence number, as after a failure here, is dropped. */
    int add(Source source, Indexer indexer) {
        row++;
        elementsInRow = 0;
        previous = rowStart;
        enclosing.clear();
        current = Element.ROOT;
        indexer.index(source, this);
        return row;
    }

    /** Ends adding. */
    void seal() {
        int[] everyRow = IntStream.rangeClosed(0, row).toArray();
        buffers.forEach(buffer -> buffer.seal(everyRow));
        byField.clear();
        sequences = new long[row + 1];
        ids = new String[row + 1];
    }

    void assign(int assignedRow, Entry entry) {
        sequences[assignedRow] = entry.sequence();
        ids[assignedRow] = entry.id();
    }

    void dropUnassigned() {
        int[] newRows = new int[sequences.length];
        int kept = 0;
        for (int i = 0; i < sequences.length; i++) {
            newRows[i] = sequences[i] == 0 ? -1 : kept;
            if (sequences[i] != 0) {
                ids[kept] = ids[i];
                sequences[kept++] = sequences[i];
            }
        }
        if (kept < sequences.length) {
            sequences = Arrays.copyOf(sequences, kept);
            buffers.forEach(buffer -> buffer.renumber(newRows));
            buffers.removeIf(buffer -> buffer.count == 0);
        }
    }

    int rowCount() {
        return sequences.length;
    }

    long sequence(int at) {
        return sequences[at];
    }

    String id(int at) {
        return ids[at];
    }

    List<ValueBuffer> buffers() {
        return buffers;
    }

    long memory() {
        return 64L * sequences.length
                + buffers.stream().mapToLong(ValueBuffer::memory).sum();
    }

    @Override
    public void addString(String field, char[] chars, int offset, int length) {
        ValueBuffer buffer = buffer(field, FieldType.STRING);
        buffer.add(row, current.number(), buffer.strings.intern(chars, offset, length));
    }

    @Override
    public void addText(String field, char[] chars, int offset, int length, Analysis analysis) {
        buffer(field, FieldType.TOKENS).addText(row, current.number(), chars, offset, length, analysis);
    }

    @Override
    public void addLong(String field, FieldType type, long value) {
        buffer(field, type).add(row, current.number(), value);
    }

    @Override
    public void addDouble(String field, double value) {
        addLong(field, FieldType.DOUBLE, Double.doubleToLongBits(value));
    }

    @Override
    public void addFloat(String field, float value) {
        addLong(field, FieldType.FLOAT, Double.doubleToLongBits(value));
    }

    @Override
    public void addBoolean(String field, boolean value) {
        addLong(field, FieldType.BOOLEAN, value ? 1 : 0);
    }

    @Override
    public void addAddress(String field, Value.Address value) {
        ValueBuffer buffer = buffer(field, FieldType.IP);
        buffer.strings.tail().int64(Long.reverseBytes(value.high()));
        buffer.strings.tail().int64(Long.reverseBytes(value.low()));
        buffer.add(row, current.number(), buffer.strings.internTail());
    }

    @Override
    public void beginElement(String path) {
        enclosing.push(current);
        current = new Element(path, elementsInRow++);
        addLong("", FieldType.LONG, current.number());
    }

    @Override
    public void endElement() {
        current = enclosing.pop();
    }

    /** Logs mostly give their fields in the same order, so the last buffer's successor is tried first. */
    private ValueBuffer buffer(String field, FieldType type) {
        ValueBuffer guess = previous.successor;
        if (guess == null
                || guess.slot.type() != type
                || !guess.slot.field().equals(field)
                || !guess.slot.scope().equals(current.path())) {
            guess = lookUp(field, type);
            previous.successor = guess;
        }
        previous = guess;
        return guess;
    }

    private ValueBuffer lookUp(String field, FieldType type) {
        ValueBuffer first = byField.get(field);
        for (ValueBuffer buffer = first; buffer != null; buffer = buffer.sibling) {
            if (buffer.slot.type() == type && buffer.slot.scope().equals(current.path())) {
                return buffer;
            }
        }
        var added = new ValueBuffer(new Slot(current.path(), field, type, Slot.Shape.SINGLE));
        added.sibling = first;
        byField.put(field, added);
        buffers.add(added);
        return added;
    }
}
