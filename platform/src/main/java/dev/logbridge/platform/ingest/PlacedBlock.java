package dev.logbridge.platform.ingest;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.store.FieldSchema;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.Slot;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A block whose buffers have been given their slots.
 *
 * @param times the sort key of each row
 * @param facts the slots that describe the block but hold none of its buffers
 */
record PlacedBlock(RowBlock block, long[] times, Map<Slot, ValueBuffer> buffers, Set<Slot> facts) {
    private static final List<String> USUAL_TIME_FIELDS = List.of("timestamp", "@timestamp");

    static PlacedBlock of(RowBlock block, Optional<Slot> timeKey) {
        long[] times = new long[block.rowCount()];
        Arrays.fill(times, Layout.NO_TIME);
        var placed = new PlacedBlock(block, times, new HashMap<>(), new HashSet<>());
        for (ValueBuffer buffer : block.buffers()) {
            if (timeKey.isPresent() && buffer.slot.as(Slot.Shape.KEY).equals(timeKey.get())) {
                placed.placeTime(buffer);
            } else {
                placed.place(buffer);
            }
        }
        if (Arrays.stream(times).anyMatch(time -> time == Layout.NO_TIME)) {
            placed.facts.add(Slot.UNTIMED);
        }
        return placed;
    }

    /** The field to order a new table by: a time with a usual name, or else the most common one. */
    static Optional<Slot> chooseTimeKey(List<RowBlock> blocks) {
        return blocks.stream()
                .flatMap(block -> block.buffers().stream())
                .filter(buffer -> buffer.slot.scope().isEmpty()
                        && (buffer.slot.type() == FieldType.TIME || buffer.slot.type() == FieldType.TIME_NANOS))
                .max(Comparator.<ValueBuffer>comparingInt(buffer -> USUAL_TIME_FIELDS.indexOf(buffer.slot.field()))
                        .thenComparingInt(buffer -> buffer.count))
                .map(buffer -> buffer.slot.as(Slot.Shape.KEY));
    }

    private void place(ValueBuffer buffer) {
        Slot list = buffer.slot.as(Slot.Shape.LIST);
        boolean isList = !list.scope().isEmpty() || block.tenant.schema().has(list) || buffer.hasSeveralInARow();
        buffers.put(isList ? list : buffer.slot, buffer);
        if (buffer.owners != null) {
            buffers.put(buffer.owners.slot, buffer.owners);
        }
        if (buffer.hasIrregularTokens() || (isList && list.type() == FieldType.STRING && buffer.mayRepeatInARow())) {
            facts.add(buffer.slot.as(Slot.Shape.MARK));
        }
    }

    /** Only the odd log with several times leaves the sort key, so that it cannot cost the others their order. */
    private void placeTime(ValueBuffer buffer) {
        ValueBuffer singles = buffer;
        if (buffer.hasSeveralInARow()) {
            singles = buffer.rowsWith(false);
            buffers.put(buffer.slot.as(Slot.Shape.LIST), buffer.rowsWith(true));
        }
        boolean nanos = buffer.slot.type() == FieldType.TIME_NANOS;
        if (nanos) {
            buffers.put(buffer.slot, singles);
        }
        for (int i = 0; i < singles.count; i++) {
            // The least long stands for no time, so that one instant is stored a millisecond late.
            long millis = nanos ? Math.floorDiv(singles.values[i], 1_000_000) : singles.values[i];
            times[singles.rows[i]] = Math.max(millis, Layout.NO_TIME + 1);
        }
        if (singles.count > 0) {
            facts.add(buffer.slot.as(Slot.Shape.KEY));
        }
    }

    /** What a flush adds to the record of one namespace's fields. */
    static Map<Slot, FieldSchema.Sighting> sightings(FieldSchema schema, List<PlacedBlock> blocks, Instant now) {
        var sightings = new HashMap<Slot, FieldSchema.Sighting>();
        Set<Slot> filled = new HashSet<>(
                schema.slots().isEmpty() ? blocks.getFirst().buffers.keySet() : schema.filledSlots());
        for (PlacedBlock placed : blocks) {
            filled.removeIf(slot -> !placed.fills(slot));
            placed.addSightings(sightings, now);
        }
        schema.filledSlots().stream()
                .filter(slot -> slot.shape() != Slot.Shape.OWNERS)
                .forEach(slot ->
                        schema.sighting(slot).ifPresent(known -> sightings.putIfAbsent(slot, known.withGaps())));
        filled.forEach(slot -> sightings.put(slot, FieldSchema.Sighting.on(now, true)));
        return sightings;
    }

    private boolean fills(Slot slot) {
        ValueBuffer buffer = buffers.get(slot);
        return slot.shape() == Slot.Shape.SINGLE && buffer != null && buffer.count == block.rowCount();
    }

    private void addSightings(Map<Slot, FieldSchema.Sighting> sightings, Instant now) {
        FieldSchema.Sighting today = FieldSchema.Sighting.on(now, false);
        buffers.forEach((slot, buffer) -> {
            boolean single = slot.shape() == Slot.Shape.OWNERS && !buffer.repeatsAtOnce();
            sightings.merge(slot, FieldSchema.Sighting.on(now, single), FieldSchema.Sighting::merge);
        });
        for (Slot fact : facts) {
            if (fact.shape() == Slot.Shape.KEY) {
                var span = Arrays.stream(times)
                        .filter(time -> time != Layout.NO_TIME)
                        .summaryStatistics();
                sightings.merge(fact, today.spanning(span.getMin(), span.getMax()), FieldSchema.Sighting::merge);
            } else {
                sightings.put(fact, today);
            }
        }
    }
}
