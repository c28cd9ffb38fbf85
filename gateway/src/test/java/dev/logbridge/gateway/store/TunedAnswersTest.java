package dev.logbridge.gateway.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.TuningReport;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.write.Precondition;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever is written, tuned or restarted, a platform with optimisations on answers as one with none. */
class TunedAnswersTest {
    private static final List<String> NAMES = List.of("logs-000001", "logs-000002", "other");

    private final Random random = new Random(Long.getLong("seed", 11));
    private final RandomQueries logs = new RandomQueries(random);

    /** The column cache answers before rollups' statements and indexes can, so they also run without it. */
    @Test
    void tuningNeverChangesAnAnswer(@TempDir Path folder) throws Exception {
        try (var store = new TestStore(folder)) {
            List<PlatformSettings> settings = List.of(
                    store.settings("plain", Set.of(), false),
                    store.settings("everything", EnumSet.allOf(Optimisation.class), true),
                    store.settings("uncached", EnumSet.complementOf(EnumSet.of(Optimisation.COLUMN_CACHE)), true),
                    store.settings("cached", Set.of(Optimisation.COLUMN_CACHE), true));
            var platforms = new ArrayList<>(settings.stream().map(store::open).toList());
            platforms.forEach(platform -> NAMES.forEach(platform::createNamespace));
            var built = EnumSet.noneOf(TuningReport.Kind.class);
            for (int round = 0; round < 10; round++) {
                write(platforms, round);
                compare(platforms, 10);
                for (int i = 0; i < platforms.size(); i++) {
                    Platform tuned = platforms.get(i);
                    builtItems(tuned).forEach(item -> built.add(item.kind()));
                    if (round == 4) {
                        tuned.purge();
                    } else if (round == 6) {
                        tuned.close();
                        platforms.set(i, store.open(settings.get(i)));
                    } else if (round == 8) {
                        builtItems(tuned).stream()
                                .filter(item -> item.fields().contains("text"))
                                .forEach(item -> tuned.setTuningRule(item.id(), TuningReport.Rule.FORBIDDEN));
                    }
                }
            }
            assertThat(built).containsExactlyInAnyOrder(TuningReport.Kind.values());
        }
    }

    @Test
    void aCacheOfManySegmentsFollowsWritesWithNoStatementLeftToSend(@TempDir Path folder) throws Exception {
        try (var store = new TestStore(folder)) {
            Platform cached = store.open(
                    store.settings("cached", Set.of(Optimisation.COLUMN_CACHE, Optimisation.SOURCE_CACHE), true));
            List<Platform> platforms = List.of(store.open(store.settings("plain", Set.of(), false)), cached);
            platforms.forEach(platform -> platform.createNamespace("logs"));
            append(platforms, 0, Stream.generate(logs::log).limit(30_000).toList());
            append(platforms, 0, Collections.nCopies(34_000, logs.log(RandomQueries.START + 50 * RandomQueries.HOUR)));
            for (int added : List.of(0, 3, 3, 9000, 1)) {
                append(platforms, 0, Stream.generate(logs::log).limit(added).toList());
                compare(platforms, 4);
            }

            // Enough small writes, each read by a query, for their segments to be joined.
            for (int write = 0; write < 20; write++) {
                append(platforms, 0, List.of(logs.log()));
                compare(platforms, 1);
            }

            var statements = new ArrayList<String>();
            try (View view = cached.view(cached.namespaces())) {
                RawQuery query = logs.raw(cached.namespaces());
                List<Hit> hits = view.find(query);
                assertThat(view.observed(null, (_, sql) -> statements.add(sql)).find(query))
                        .isEqualTo(hits);
            }
            assertThat(statements).isEmpty();
        }
    }

    @Test
    void aFullCacheKeepsTheNewestSources(@TempDir Path folder) throws Exception {
        long budget = 1 << 20;
        try (var store = new TestStore(folder)) {
            Platform platform = store.open(store.settings("cached", Set.of(Optimisation.SOURCE_CACHE), true, budget));
            List<Namespace> namespaces = List.of(platform.createNamespace("logs"));
            var written = new ArrayList<String>();
            for (int round = 0; round < 3; round++) {
                List<String> added =
                        Stream.generate(this::incompressibleLog).limit(4000).toList();
                written.addAll(added);
                append(List.of(platform), 0, added);
                try (View view = platform.view(namespaces)) {
                    for (int from : List.of(written.size() - 900, random.nextInt(3000))) {
                        assertThat(page(view, namespaces, from)).isEqualTo(written.subList(from, from + 900));
                    }
                }
            }
            TuningReport.Item cached = builtItems(platform).getFirst();
            assertThat(cached.bytes()).isBetween(budget / 4, budget);

            store.execute("cached", "TRUNCATE TABLE " + cached.id().replace('-', '_'));
            try (View view = platform.view(namespaces)) {
                assertThat(page(view, namespaces, 11_100)).isEqualTo(written.subList(11_100, 12_000));
                assertThatThrownBy(() -> page(view, namespaces, 0)).hasMessageContaining("purged");
            }
        }
    }

    private String incompressibleLog() {
        return "{'time':%d,'noise':'%s'}".formatted(RandomQueries.START, new BigInteger(1000, random).toString(36));
    }

    private static List<String> page(View view, List<Namespace> namespaces, int from) {
        return TestStore.sources(
                view, new RawQuery(namespaces, Filter.ALL, List.of(), List.of(), List.of(), from, 900));
    }

    private void compare(List<Platform> platforms, int times) {
        for (int i = 0; i < times; i++) {
            long seed = random.nextLong();
            List<Object> plain = answers(platforms.getFirst(), seed);
            for (Platform tuned : platforms.subList(1, platforms.size())) {
                assertThat(answers(tuned, seed))
                        .as("platform %d, seed %d", platforms.indexOf(tuned), seed)
                        .isEqualTo(plain);
            }
        }
    }

    private static List<Object> answers(Platform platform, long seed) {
        var queries = new RandomQueries(new Random(seed));
        List<Namespace> namespaces = namespaces(platform);
        try (View view = platform.view(namespaces)) {
            List<Group> groups = view.aggregate(queries.grouped(namespaces));
            List<Hit> hits = view.find(queries.raw(namespaces));
            List<String> sources = view.fetch(hits).stream()
                    .map(log -> log.version() + new String(log.source(), StandardCharsets.UTF_8))
                    .toList();
            return List.of(groups, hits, sources);
        }
    }

    private static List<Namespace> namespaces(Platform platform) {
        return platform.namespaces().stream()
                .sorted(Comparator.comparing(Namespace::name))
                .toList();
    }

    private static List<TuningReport.Item> builtItems(Platform platform) throws InterruptedException {
        while (platform.tuning().pending() > 0) {
            Thread.sleep(20);
        }
        return platform.tuning().items().stream()
                .filter(item -> item.state() == TuningReport.State.BUILT)
                .toList();
    }

    /** Late logs in every round, and replacements and deletes in some. The last table starts empty. */
    private void write(List<Platform> platforms, int round) {
        String id = "id" + random.nextInt(2);
        String replacement = logs.log();
        for (Platform platform : platforms) {
            Namespace namespace = namespaces(platform).getFirst();
            if (round % 2 == 1) {
                TestStore.put(platform, namespace, id, Precondition.NONE, replacement);
            } else if (round % 4 == 2) {
                TestStore.delete(platform, namespace, id);
            }
        }
        append(
                platforms,
                round % NAMES.size(),
                Stream.generate(logs::log).limit(round < 3 ? 1500 : 5).toList());
    }

    private static void append(List<Platform> platforms, int namespace, List<String> logs) {
        for (Platform platform : platforms) {
            TestStore.append(platform, namespaces(platform).get(namespace), logs);
            platform.refresh(platform.namespaces());
        }
    }
}
