package dev.logbridge.platform.store;

import dev.logbridge.platform.FieldType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The slots that one namespace has been seen with. It grows before logs become visible, and shrinks after they have gone. */
public final class FieldSchema {
    private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

    private final Map<Slot, Sighting> sightings = new ConcurrentHashMap<>();
    private final Set<Slot> filled = ConcurrentHashMap.newKeySet();
    private final Map<String, List<Slot>> slotsByField = new ConcurrentHashMap<>();
    private final Map<String, Set<FieldType>> typesByField = new ConcurrentHashMap<>();

    /**
     * When a slot was last written and, for the sort key, whole days that hold its values.
     *
     * @param inEveryLog for owners, whether no element has several values
     */
    public record Sighting(long day, long earliest, long latest, boolean inEveryLog) {
        public static Sighting on(Instant now, boolean inEveryLog) {
            return new Sighting(now.toEpochMilli() / DAY_MILLIS, 0, 0, inEveryLog);
        }

        public Sighting withGaps() {
            return new Sighting(day, earliest, latest, false);
        }

        /** Rounded outward, so that the record changes once a day and not with every log. */
        public Sighting spanning(long first, long last) {
            long start = first - Math.floorMod(first, DAY_MILLIS);
            long end = last - Math.floorMod(last, DAY_MILLIS) + DAY_MILLIS - 1;
            return new Sighting(day, Math.min(start, first), Math.max(end, last), inEveryLog);
        }

        public Sighting merge(Sighting other) {
            return new Sighting(
                    Math.max(day, other.day),
                    Math.min(earliest, other.earliest),
                    Math.max(latest, other.latest),
                    inEveryLog && other.inEveryLog);
        }
    }

    public List<Slot> slots(String field) {
        return slotsByField.getOrDefault(field, List.of());
    }

    public Set<Slot> slots() {
        return Collections.unmodifiableSet(sightings.keySet());
    }

    /** The slots that every log has a value in, and the owners that name no element twice. */
    public Set<Slot> filledSlots() {
        return Collections.unmodifiableSet(filled);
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

    /** The slots by the last day on which their field was seen with their type. Those about the sort key never age. */
    public NavigableMap<Long, List<Slot>> byLastSeenDay() {
        var byDay = new TreeMap<Long, List<Slot>>();
        slots().stream().collect(Collectors.groupingBy(slot -> slot.as(Slot.Shape.SINGLE))).values().stream()
                .filter(alike ->
                        alike.stream().noneMatch(slot -> slot.shape() == Slot.Shape.KEY || slot.equals(Slot.UNTIMED)))
                .forEach(alike -> {
                    long day = alike.stream()
                            .flatMap(slot -> sighting(slot).stream())
                            .mapToLong(Sighting::day)
                            .max()
                            .orElseThrow();
                    byDay.computeIfAbsent(day, _ -> new ArrayList<>()).addAll(alike);
                });
        return byDay;
    }

    /** For a slot that no stored log has. Nothing may be recorded meanwhile. */
    public void forget(Slot slot) {
        filled.remove(slot);
        sightings.remove(slot);
        List<Slot> left = slots(slot.field()).stream().filter(this::has).toList();
        Set<FieldType> types =
                left.stream().filter(Slot::holdsValues).map(Slot::type).collect(Collectors.toUnmodifiableSet());
        slotsByField.computeIfPresent(slot.field(), (_, _) -> left.isEmpty() ? null : left);
        typesByField.computeIfPresent(slot.field(), (_, _) -> types.isEmpty() ? null : types);
    }

    void record(Slot slot, Sighting sighting) {
        if (!has(slot)) {
            slotsByField.merge(
                    slot.field(),
                    List.of(slot),
                    (known, added) ->
                            Stream.concat(known.stream(), added.stream()).toList());
            if (slot.holdsValues() && !slot.field().isEmpty()) {
                typesByField.merge(
                        slot.field(),
                        Set.of(slot.type()),
                        (known, added) ->
                                Stream.concat(known.stream(), added.stream()).collect(Collectors.toUnmodifiableSet()));
            }
        }
        if (sightings.merge(slot, sighting, Sighting::merge).inEveryLog()) {
            filled.add(slot);
        } else {
            filled.remove(slot);
        }
    }
}
