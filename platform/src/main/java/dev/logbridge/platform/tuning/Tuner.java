package dev.logbridge.platform.tuning;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.logbridge.platform.Metadata;
import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.TuningReport;
import dev.logbridge.platform.TuningReport.Rule;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.plan.FieldUse;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Select;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.Layout;
import dev.logbridge.platform.store.LogTable;
import dev.logbridge.platform.store.SkipIndex;
import dev.logbridge.platform.store.Slot;
import dev.logbridge.platform.store.TableSizes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Promotes queried overflow fields to columns, indexes the fields that people filter on, and drops idle indexes. */
public final class Tuner {
    private static final Logger LOG = LoggerFactory.getLogger(Tuner.class);
    private static final String RULES = "platform.tuning";
    private static final int USES_BEFORE_TUNING = 3;
    /** Building takes a core for seconds, so it waits for a pause in the queries, but not for long. */
    private static final Duration PAUSE = Duration.ofMillis(500);

    private static final Duration LONGEST_WAIT = Duration.ofSeconds(40);
    /** A smaller table is scanned in about the time that a statement takes anyway. */
    private static final long WORTHWHILE_ROWS = 200_000;

    private static final Map<SkipIndex, Integer> INDEX_BUDGET = Map.of(SkipIndex.VALUES, 16, SkipIndex.WORDS, 8);
    private static final Duration IDLE_LIMIT = Duration.ofDays(14);
    private static final int GRANULE_ROWS = 8192;
    private static final int SAMPLED_GRANULES = 24;
    /** An index must be able to skip most granules for a typical value. */
    private static final double WORST_SPREAD = 0.25;

    private final ClickHouse clickHouse;
    private final Catalog catalog;
    private final TableSizes sizes;
    private final PlatformSettings settings;
    private final Clock clock;
    private final Instant started;
    private final Cache<Subject, Usage> usages =
            Caffeine.newBuilder().maximumSize(20_000).executor(Runnable::run).build();
    private final Map<Subject, Instant> waiting = new ConcurrentHashMap<>();
    private volatile Instant lastQuery = Instant.MIN;

    private record Subject(LogTable table, FieldUse use) {
        String id() {
            return table.name() + "-" + use.kind().name().toLowerCase(Locale.ROOT) + "-"
                    + use.slot().columnName().name();
        }

        Optional<SkipIndex> index() {
            return switch (use.kind()) {
                case READ -> Optional.empty();
                case EQUALITY -> Optional.of(SkipIndex.VALUES);
                case WORDS -> Optional.of(SkipIndex.WORDS);
            };
        }

        boolean isBuilt() {
            return index().map(index -> table.hasIndex(use.slot(), index))
                    .orElseGet(() -> table.column(use.slot()).isPresent());
        }
    }

    private static final class Usage {
        final AtomicLong count = new AtomicLong();
        volatile Instant last = Instant.MIN;
        volatile Instant nextReview = Instant.MIN;
        /** Why it was last built or given up, or empty if tuning has not acted on it. */
        volatile String reason = "";
    }

    public Tuner(ClickHouse clickHouse, Catalog catalog, TableSizes sizes, PlatformSettings settings, Clock clock) {
        this.clickHouse = clickHouse;
        this.catalog = catalog;
        this.sizes = sizes;
        this.settings = settings;
        this.clock = clock;
        started = clock.instant();
    }

    /** Tells of one statement. */
    public void note(LogTable table, Set<FieldUse> uses) {
        lastQuery = clock.instant();
        uses.forEach(use -> note(table, use));
    }

    private void note(LogTable table, FieldUse use) {
        Optimisation needed = use.kind() == FieldUse.Kind.READ ? Optimisation.COLUMN_PROMOTION : Optimisation.INDEXES;
        if (!settings.optimisations().contains(needed)) {
            return;
        }
        var subject = new Subject(table, use);
        Usage usage = usage(subject);
        Instant now = clock.instant();
        usage.last = now;
        if (usage.count.incrementAndGet() >= (settings.eagerTuning() ? 1 : USES_BEFORE_TUNING)
                && now.isAfter(usage.nextReview)
                && !subject.isBuilt()) {
            waiting.putIfAbsent(subject, now);
        }
    }

    public int pending() {
        return waiting.size();
    }

    public void buildWhatIsWanted() {
        for (Map.Entry<Subject, Instant> wanted : Map.copyOf(waiting).entrySet()) {
            Instant now = clock.instant();
            boolean busy = lastQuery.isAfter(now.minus(PAUSE)) && !settings.eagerTuning();
            if (busy && wanted.getValue().isAfter(now.minus(LONGEST_WAIT))) {
                continue;
            }
            Subject subject = wanted.getKey();
            Usage usage = usage(subject);
            try {
                if (!subject.table().isCreated() || subject.isBuilt()) {
                    continue;
                }
                if (!settings.eagerTuning() && sizes.measure(subject.table()).rows() < WORTHWHILE_ROWS) {
                    usage.nextReview = clock.instant().plusSeconds(10);
                    continue;
                }
                usage.nextReview = clock.instant().plus(Duration.ofHours(1));
                usage.reason = obstacle(subject).orElseGet(() -> build(subject));
            } catch (PlatformException e) {
                usage.reason = "it could not be built";
                LOG.warn("Tuning {} failed: {}", subject.id(), e.getMessage());
            } finally {
                waiting.remove(subject);
            }
        }
    }

    public void dropWhatIsIdle() {
        Instant limit = clock.instant().minus(IDLE_LIMIT);
        for (Subject subject : indexes()) {
            Optional<Rule> rule = rule(subject.id());
            Usage usage = usage(subject);
            boolean idle = rule.isEmpty() && started.isBefore(limit) && usage.last.isBefore(limit);
            if (idle || rule.equals(Optional.of(Rule.FORBIDDEN))) {
                subject.table().dropIndex(subject.use().slot(), subject.index().orElseThrow());
                usage.reason =
                        idle ? "no query has used it for " + IDLE_LIMIT.toDays() + " days" : "an operator forbade it";
            }
        }
    }

    public Optional<Rule> rule(String id) {
        return catalog.metadata().get(RULES, id).map(Rule::valueOf);
    }

    public boolean isForbidden(String id) {
        return rule(id).equals(Optional.of(Rule.FORBIDDEN));
    }

    public Map<String, Rule> rules() {
        var rules = new TreeMap<String, Rule>();
        catalog.metadata().list(RULES).forEach((id, rule) -> rules.put(id, Rule.valueOf(rule)));
        return rules;
    }

    public void setRule(String id, @Nullable Rule rule) {
        catalog.metadata().apply(List.of(new Metadata.Change(RULES, id, rule == null ? null : rule.name())));
        usages.asMap().values().forEach(usage -> usage.nextReview = Instant.MIN);
        dropWhatIsIdle();
    }

    public List<TuningReport.Item> items() {
        var subjects = new LinkedHashSet<>(indexes());
        usages.asMap().forEach((subject, usage) -> {
            if (!usage.reason.isEmpty() && subject.table().isCreated()) {
                subjects.add(subject);
            }
        });
        return subjects.stream().map(this::item).toList();
    }

    private Usage usage(Subject subject) {
        return usages.get(subject, _ -> new Usage());
    }

    private List<Subject> indexes() {
        return catalog.tenants().stream()
                .filter(tenant -> Arrays.stream(SkipIndex.values())
                        .anyMatch(index -> tenant.table().indexCount(index) > 0))
                .flatMap(tenant -> tenant.schema().slots().stream()
                        .flatMap(slot -> Stream.of(FieldUse.Kind.EQUALITY, FieldUse.Kind.WORDS)
                                .map(kind -> new Subject(tenant.table(), new FieldUse(slot, kind)))))
                .filter(Subject::isBuilt)
                .distinct()
                .toList();
    }

    private Optional<String> obstacle(Subject subject) {
        LogTable table = subject.table();
        Optional<Rule> rule = rule(subject.id());
        SkipIndex index = subject.index().orElse(null);
        if (rule.equals(Optional.of(Rule.FORBIDDEN))) {
            return Optional.of("an operator forbade it");
        }
        if (index == null
                ? table.columnCount() >= settings.columnBudget()
                : table.indexCount(index) >= INDEX_BUDGET.getOrDefault(index, 0)) {
            return Optional.of("the table's budget is used up");
        }
        boolean judged = index == SkipIndex.VALUES && rule.isEmpty() && !settings.eagerTuning();
        return judged && spread(table, subject.use().slot()) > WORST_SPREAD
                ? Optional.of("its values occur all over the table, so there would be nothing to skip")
                : Optional.empty();
    }

    /** The share of granules that a typical value occurs in, among the newest rows. */
    private double spread(LogTable table, Slot slot) {
        long inSample = distinctInNewest(table, slot, GRANULE_ROWS * SAMPLED_GRANULES);
        return (double) distinctInNewest(table, slot, GRANULE_ROWS) / Math.max(1, inSample);
    }

    private long distinctInNewest(LogTable table, Slot slot, int rows) {
        Sql.Name column = table.column(slot).orElseThrow();
        Select newest = SelectBuilder.from(table.rows())
                .selectAs(column, column)
                .orderBy(Layout.TIME, true, false)
                .limit(rows)
                .build();
        return clickHouse
                .rows(SelectBuilder.from(List.of(newest))
                        .select(Fn.uniqExact.of(column))
                        .build())
                .getFirst()
                .getFirst()
                .asLong();
    }

    private String build(Subject subject) {
        Slot slot = subject.use().slot();
        SkipIndex index = subject.index().orElse(null);
        if (index == null) {
            subject.table().promote(slot);
            return "queries read it from the overflow";
        }
        subject.table().addIndex(slot, index);
        return "queries filter on it";
    }

    private TuningReport.Item item(Subject subject) {
        Usage usage = usage(subject);
        Sql.Name column = subject.use().slot().columnName();
        Select size = SelectBuilder.fromSystem(subject.index().isPresent() ? "data_skipping_indices" : "columns")
                .select(Fn.sum.of(new Sql.Name("data_compressed_bytes")))
                .where(Fn.equals.of(new Sql.Name("database"), Sql.of(clickHouse.database())))
                .where(Fn.equals.of(
                        new Sql.Name("table"), Sql.of(subject.table().rows().name())))
                .where(Fn.equals.of(
                        new Sql.Name("name"),
                        Sql.of(subject.index()
                                .map(index -> index.on(column))
                                .orElse(column)
                                .name())))
                .build();
        return new TuningReport.Item(
                subject.id(),
                switch (subject.use().kind()) {
                    case READ -> TuningReport.Kind.COLUMN;
                    case EQUALITY -> TuningReport.Kind.VALUE_INDEX;
                    case WORDS -> TuningReport.Kind.WORD_INDEX;
                },
                catalog.tenantsOf(subject.table()).stream()
                        .map(Catalog.Tenant::namespace)
                        .toList(),
                List.of(subject.use().slot().field()),
                subject.isBuilt() ? TuningReport.State.BUILT : TuningReport.State.DROPPED,
                usage.reason.isEmpty() ? "it was built before the gateway last started" : usage.reason,
                subject.isBuilt()
                        ? catalog.cluster().rowsOfEachShard(size).stream()
                                .mapToLong(shard -> shard.getFirst().asLong())
                                .sum()
                        : 0,
                usage.count.get());
    }
}
