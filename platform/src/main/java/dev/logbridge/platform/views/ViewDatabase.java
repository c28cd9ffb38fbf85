package dev.logbridge.platform.views;

import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.SqlViews;
import dev.logbridge.platform.SqlViews.Definition;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.ClickHouse;
import dev.logbridge.platform.plan.SqlViewPlanner;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.SelectBuilder;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.sql.SqlRenderer;
import dev.logbridge.platform.store.Catalog;
import dev.logbridge.platform.store.LogTable;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the views of one server. Each one's comment holds a digest of its query, so a restart rewrites none. */
public final class ViewDatabase {
    private static final Logger LOG = LoggerFactory.getLogger(ViewDatabase.class);
    private static final String MARK = "Logbridge ";
    /** ClickHouse is asked this often what it has, in case somebody dropped a view. One that failed is then tried again. */
    private static final Duration RECOUNT = Duration.ofMinutes(1);

    private final ClickHouse clickHouse;
    private final Catalog catalog;
    private final Sql.Name database;
    private final Map<String, String> comments = new HashMap<>();
    private final Map<String, Planned> planned = new HashMap<>();
    private long nextRecount = System.nanoTime();

    private record Planned(Definition definition, List<Stored> stored, String comment) {}

    /** Everything about a namespace's storage that a view's query depends on. Slots are only ever added. */
    private record Stored(LogTable table, boolean created, int columns, int slots) {}

    ViewDatabase(ClickHouse clickHouse, Catalog catalog) {
        this.clickHouse = clickHouse;
        this.catalog = catalog;
        database = new Sql.Name(clickHouse.database() + SqlViews.DATABASE_SUFFIX);
    }

    void show(Collection<Definition> views) {
        if (System.nanoTime() - nextRecount >= 0) {
            recount();
        }
        Set<String> wanted = views.stream().map(Definition::name).collect(Collectors.toSet());
        planned.keySet().retainAll(wanted);
        List.copyOf(comments.keySet()).stream()
                .filter(name -> !wanted.contains(name))
                .forEach(this::drop);
        for (Definition view : views) {
            if (!Thread.currentThread().isInterrupted()) {
                update(view);
            }
        }
    }

    /** For a server whose views are about to show one shard only. */
    public static void dropAll(ClickHouse server) {
        var database = new Sql.Name(server.database() + SqlViews.DATABASE_SUFFIX);
        viewsOn(server, database)
                .forEach(row -> server.execute(
                        "DROP VIEW IF EXISTS %s.%s",
                        database, new SqlRenderer.Quoted(row.getFirst().asText())));
    }

    /** The name and comment of each. */
    private static List<List<Value>> viewsOn(ClickHouse server, Sql.Name database) {
        var comment = new Sql.Name("comment");
        return server.rows(SelectBuilder.fromSystem("tables")
                .select(new Sql.Name("name"), comment)
                .where(Fn.equals.of(new Sql.Name("database"), Sql.of(database.name())))
                .where(Fn.startsWith.of(comment, Sql.of(MARK)))
                .build());
    }

    private void recount() {
        List<List<Value>> rows = viewsOn(clickHouse, database);
        comments.clear();
        rows.forEach(row -> comments.put(row.getFirst().asText(), row.getLast().asText()));
        planned.entrySet().removeIf(view -> !view.getValue().comment().equals(comments.get(view.getKey())));
        nextRecount = System.nanoTime() + RECOUNT.toNanos();
    }

    @SuppressWarnings("ReferenceEquality") // Comparing thousands of columns every second would cost more than planning.
    private void update(Definition view) {
        List<Catalog.Tenant> tenants = view.namespaces().stream()
                .flatMap(namespace -> catalog.find(namespace).stream())
                .toList();
        List<Stored> stored = tenants.stream()
                .map(tenant -> new Stored(
                        tenant.table(),
                        tenant.table().isCreated(),
                        tenant.table().columnCount(),
                        tenant.schema().slots().size()))
                .toList();
        Planned known = planned.get(view.name());
        if (known == null || known.definition() != view || !known.stored().equals(stored)) {
            planned.put(view.name(), new Planned(view, stored, write(view, tenants)));
        }
    }

    /** @return the comment that the view now has, or nothing if ClickHouse will not have it */
    private String write(Definition view, List<Catalog.Tenant> tenants) {
        String query = query(view, tenants);
        String comment = MARK + UUID.nameUUIDFromBytes(query.getBytes(StandardCharsets.UTF_8));
        if (comment.equals(comments.get(view.name()))) {
            return comment;
        }
        if (comments.isEmpty()) {
            clickHouse.execute("CREATE DATABASE IF NOT EXISTS %s", database);
        }
        try {
            // With the definer's rights, a reader needs none on the tables, which hold other namespaces too.
            clickHouse.execute(
                    "CREATE OR REPLACE VIEW %s.%s DEFINER = CURRENT_USER SQL SECURITY DEFINER COMMENT %s AS "
                            + query.replace("%", "%%"),
                    database,
                    new SqlRenderer.Quoted(view.name()),
                    Sql.of(comment));
            comments.put(view.name(), comment);
            return comment;
        } catch (PlatformException e) {
            if (e.kind() != PlatformException.Kind.INTERNAL && e.kind() != PlatformException.Kind.TOO_LARGE) {
                throw e;
            }
            LOG.warn("There is no SQL view of [{}]: {}", view.name(), e.getMessage());
            // No view is better than one that reads the wrong columns.
            if (comments.containsKey(view.name())) {
                drop(view.name());
            }
            return "";
        }
    }

    /** The users' names are given in a query of their own, because an alias hides any column of its name. */
    private static String query(Definition view, List<Catalog.Tenant> tenants) {
        String prefix = Stream.iterate("v_", shorter -> shorter + "_")
                .filter(candidate -> view.columns().stream()
                        .noneMatch(column -> column.name().startsWith(candidate)))
                .findFirst()
                .orElseThrow();
        SqlViewPlanner.Plan plan = SqlViewPlanner.plan(view, tenants, i -> new Sql.Name(prefix + i));
        String columns = IntStream.range(0, plan.names().size())
                .mapToObj(i -> SqlRenderer.statement(
                        "%s AS %s",
                        new Sql.Name(prefix + i),
                        new SqlRenderer.Quoted(plan.names().get(i))))
                .collect(Collectors.joining(", "));
        // On a cluster, each shard looks in its own table of retired logs.
        return "SELECT " + columns + " FROM (" + SqlRenderer.render(plan.select())
                + ") SETTINGS distributed_product_mode = 'allow', skip_unavailable_shards = 0";
    }

    private void drop(String name) {
        clickHouse.execute("DROP VIEW IF EXISTS %s.%s", database, new SqlRenderer.Quoted(name));
        comments.remove(name);
    }
}
