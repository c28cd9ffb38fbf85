package dev.logbridge.platform.store;

import dev.logbridge.platform.FieldType;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The slots that one namespace has been seen with. It only grows, and does so before the logs become visible. */
public final class FieldSchema {
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private final Map<Slot, Sighting> sightings = new ConcurrentHashMap<>();
    private final Map<String, List<Slot>> slotsByField = new ConcurrentHashMap<>();
    private final Map<String, Set<FieldType>> typesByField = new ConcurrentHashMap<>();

    /** When a slot was last written and, for the sort key, whole days that hold all of its values. */
    public record Sighting(long day, long earliest, long latest) {
        public static Sighting on(Instant now) {
            return new Sighting(now.toEpochMilli() / DAY_MILLIS, 0, 0);
        }

        /** Rounded outward, so that the record changes once a day and not with every log. */
        public Sighting spanning(long first, long last) {
            long start = first - Math.floorMod(first, DAY_MILLIS);
            long end = last - Math.floorMod(last, DAY_MILLIS) + DAY_MILLIS - 1;
            return new Sighting(day, Math.min(start, first), Math.max(end, last));
        }

        public Sighting merge(Sighting other) {
            return new Sighting(Math.max(day, other.day), Math.min(earliest, other.earliest), Math.max(latest, other.latest));
        }
    }

    public List<Slot> slots(String field) {
        return slotsByField.getOrDefault(field, List.of());
    }

    public Set<Slot> slots() {
        return Collections.unmodifiableSet(sightings.keySet());
    }

    public boolean has(Slot slot) {
        return sightings.containsKey(slot);
    }

    public Optional<Sighting> sighting(Slot slot) {
        return Optional.ofNullable(sightings.get(slot));
    }

    public Map<String, Set<FieldType>> types() {
        return Collections.unmodifiableMap(typesByField);
    }

    /** Errs toward true: values of two types count as several, whether or not one log holds both. */
    public boolean isMultiValued(String field) {
        List<Slot> values = slots(field).stream().filter(Slot::holdsValues).toList();
        return values.size() > 1 || values.stream().anyMatch(slot -> slot.isList() || slot.type() == FieldType.TOKENS);
    }

    void record(Slot slot, Sighting sighting) {
        if (!has(slot)) {
            slotsByField.merge(slot.field(), List.of(slot), (known, added) ->
                    Stream.concat(known.stream(), added.stream()).toList());
            if (slot.holdsValues() && !slot.field().isEmpty()) {
                typesByField.merge(slot.field(), Set.of(slot.type()), (known, added) ->
                        Stream.concat(known.stream(), added.stream()).collect(Collectors.toUnmodifiableSet()));
            }
        }
        sightings.merge(slot, sighting, Sighting::merge);
    }
}
