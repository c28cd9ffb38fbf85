package dev.logbridge.gateway.migration.shadow;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.migration.flags.Records;
import dev.logbridge.platform.Metadata;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/** How the two sides have agreed: by pattern, by shape of request and by dashboard. */
public final class Report {
    private static final int MOST_GROUPS = 500;
    private static final String OTHERS = "(others)";

    private final Map<String, Tally> groups = new LinkedHashMap<>();
    private final Set<String> unsaved = new HashSet<>();
    private final Map<Tally.Kind, Integer> sizes = new EnumMap<>(Tally.Kind.class);

    public void add(Probe probe, Finding finding) {
        Shape shape = Shape.of(probe);
        synchronized (this) {
            probe.patterns().forEach(pattern -> pattern(pattern).add(probe.question(), finding));
            group(Tally.Kind.SHAPE, shape.title(), shape.skeleton()).add(probe.question(), finding);
            probe.dashboard()
                    .ifPresent(id -> group(Tally.Kind.DASHBOARD, id, "").add(probe.question(), finding));
        }
    }

    public synchronized void skipped(Collection<String> patterns) {
        patterns.forEach(pattern -> pattern(pattern).count("skipped"));
    }

    public synchronized void fellBack(Collection<String> patterns, String reason) {
        patterns.forEach(pattern -> pattern(pattern).fellBack(reason));
    }

    private Tally pattern(String pattern) {
        return group(Tally.Kind.PATTERN, pattern, "");
    }

    private Tally group(Tally.Kind kind, String name, String shape) {
        String key = UUID.nameUUIDFromBytes((kind + "\n" + name + "\n" + shape).getBytes(StandardCharsets.UTF_8))
                .toString();
        if (!groups.containsKey(key)) {
            if (sizes.getOrDefault(kind, 0) >= MOST_GROUPS && !name.equals(OTHERS)) {
                return group(kind, OTHERS, "");
            }
            keep(key, Tally.empty(kind, name, shape));
        }
        unsaved.add(key);
        return Objects.requireNonNull(groups.get(key));
    }

    private void keep(String key, Tally tally) {
        groups.put(key, tally);
        sizes.merge(tally.kind(), 1, Integer::sum);
    }

    public synchronized void clear() {
        unsaved.addAll(groups.keySet());
        groups.clear();
        sizes.clear();
    }

    public synchronized boolean hasProblems() {
        return groups.values().stream().anyMatch(tally -> tally.problems() > 0);
    }

    /** In each list, the groups with the most differences come first. */
    public synchronized ObjectNode toJson() {
        ObjectNode json = Json.MAPPER.createObjectNode();
        for (Tally.Kind kind : Tally.Kind.values()) {
            ArrayNode list = json.putArray(kind.name().toLowerCase(Locale.ROOT) + "s");
            groups.values().stream()
                    .filter(tally -> tally.kind() == kind)
                    .sorted(Comparator.comparingLong(Tally::problems)
                            .thenComparingLong(tally -> tally.of("matched"))
                            .reversed())
                    .forEach(tally -> list.add(tally.toJson()));
        }
        return json;
    }

    public synchronized void load(Metadata metadata) {
        records(metadata).all().forEach(this::keep);
    }

    /** Stores the groups that have changed. Call it from one thread. */
    public void save(Metadata metadata) {
        List<Metadata.Change> changes;
        synchronized (this) {
            changes = unsaved.stream()
                    .map(key -> records(metadata).change(key, groups.get(key)))
                    .toList();
            unsaved.clear();
        }
        try {
            metadata.apply(changes);
        } catch (RuntimeException e) {
            synchronized (this) {
                changes.forEach(change -> unsaved.add(change.key()));
            }
            throw e;
        }
    }

    private static Records<Tally> records(Metadata metadata) {
        return new Records<>(metadata, "migration.report", Tally.class);
    }
}
