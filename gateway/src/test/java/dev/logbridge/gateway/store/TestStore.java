package dev.logbridge.gateway.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.gateway.engine.EmbeddedEngine;
import dev.logbridge.platform.ClickHousePlatform;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Optimisation;
import dev.logbridge.platform.Platform;
import dev.logbridge.platform.PlatformSettings;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.write.Analysis;
import dev.logbridge.platform.write.FieldSink;
import dev.logbridge.platform.write.Indexer;
import dev.logbridge.platform.write.Precondition;
import dev.logbridge.platform.write.Source;
import dev.logbridge.platform.write.WriteBatch;
import dev.logbridge.platform.write.WriteResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A platform on a real engine, with an indexer whose field names give their types. */
final class TestStore implements AutoCloseable {
    static final Analysis WORDS = new Analysis() {
        @Override
        public int analyse(char[] chars, int offset, int length, TokenConsumer tokens) {
            for (String position : new String(chars, offset, length).split(" ")) {
                int increment = 1;
                for (String token : position.split("\\|")) {
                    tokens.accept(token.toCharArray(), token.length(), increment);
                    increment = 0;
                }
            }
            return 0;
        }

        @Override
        public int positionGap() {
            return 100;
        }
    };
    static final Indexer INDEXER = (source, sink) -> index(
            "", Json.parse(source.bytes(), source.offset(), source.length()).node(), sink);

    private final EmbeddedEngine engine;
    private final List<Platform> opened = new ArrayList<>();

    TestStore(Path folder) throws IOException {
        engine = EmbeddedEngine.start(folder);
    }

    PlatformSettings settings(String database) {
        return PlatformSettings.defaults(engine.url(), engine.user(), engine.password(), database);
    }

    PlatformSettings settings(String database, Set<Optimisation> optimisations, boolean eager) {
        return settings(database, optimisations, eager, settings(database).sourceCacheBytes());
    }

    PlatformSettings settings(String database, Set<Optimisation> optimisations, boolean eager, long sourceCacheBytes) {
        PlatformSettings usual = settings(database);
        return new PlatformSettings(
                usual.server(),
                usual.user(),
                usual.password(),
                database,
                usual.queueBytes(),
                usual.columnBudget(),
                usual.columnCacheBytes(),
                sourceCacheBytes,
                optimisations,
                eager);
    }

    /** The rows on disk in the tables whose names are like a pattern. */
    long count(String database, String tables) {
        String sql = "SELECT sum(rows) FROM system.parts WHERE active AND database = '%s' AND table LIKE '%s'";
        return number(database, sql.formatted(database, tables));
    }

    void execute(String database, String sql) {
        try (var clickHouse = new ClickHouse(settings(database))) {
            clickHouse.execute(sql);
        }
    }

    long number(String database, String sql) {
        try (var clickHouse = new ClickHouse(settings(database))) {
            return clickHouse.rows(sql, Map.of()).getFirst().getFirst().asLong();
        }
    }

    Platform open(String database) {
        return open(settings(database));
    }

    Platform open(PlatformSettings settings) {
        return open(settings, Clock.systemUTC());
    }

    Platform open(PlatformSettings settings, Clock clock) {
        Platform platform = ClickHousePlatform.open(settings, (_, _, _) -> INDEXER, clock);
        opened.add(platform);
        return platform;
    }

    static Source source(String singleQuotedJson) {
        return Source.of(singleQuotedJson.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
    }

    static List<WriteResult> append(Platform platform, Namespace namespace, List<String> logs) {
        try (WriteBatch batch = platform.newBatch(0)) {
            logs.forEach(log -> batch.put(namespace, null, "", Precondition.NONE, source(log), INDEXER));
            return batch.commit();
        }
    }

    static WriteResult put(Platform platform, Namespace namespace, String id, Precondition precondition, String log) {
        try (WriteBatch batch = platform.newBatch(0)) {
            batch.put(namespace, id, "", precondition, source(log), INDEXER);
            return batch.commit().getFirst();
        }
    }

    static WriteResult delete(Platform platform, Namespace namespace, String id) {
        try (WriteBatch batch = platform.newBatch(0)) {
            batch.delete(namespace, id, Precondition.NONE);
            return batch.commit().getFirst();
        }
    }

    /** The sources that pass a filter, in order of arrival. */
    static List<String> sources(View view, List<Namespace> namespaces, Filter filter) {
        return sources(view, new RawQuery(namespaces, filter, List.of(), List.of(), List.of(), 0, 100_000));
    }

    static List<String> sources(View view, RawQuery query) {
        return view.fetch(view.find(query)).stream()
                .map(log -> new String(log.source(), StandardCharsets.UTF_8).replace('"', '\''))
                .toList();
    }

    private static void index(String field, JsonNode value, FieldSink sink) {
        if (value.isArray()) {
            value.forEach(element -> index(field, element, sink));
        } else if (value.isObject()) {
            if (!field.isEmpty()) {
                sink.beginElement(field);
            }
            value.properties()
                    .forEach(child ->
                            index((field.isEmpty() ? "" : field + ".") + child.getKey(), child.getValue(), sink));
            if (!field.isEmpty()) {
                sink.endElement();
            }
        } else if (field.startsWith("text")) {
            sink.addText(field, value.asText().toCharArray(), 0, value.asText().length(), WORDS);
        } else if (field.equals("ip")) {
            sink.addAddress(field, new Value.Address(0, 0xffff00000000L | value.asLong()));
        } else if (value.isIntegralNumber()) {
            sink.addLong(field, field.equals("time") ? FieldType.TIME : FieldType.LONG, value.asLong());
        } else if (value.isNumber()) {
            sink.addDouble(field, value.asDouble());
        } else if (value.isBoolean()) {
            sink.addBoolean(field, value.asBoolean());
        } else {
            sink.addString(field, value.asText());
        }
    }

    @Override
    public void close() {
        opened.forEach(Platform::close);
        engine.close();
    }
}
