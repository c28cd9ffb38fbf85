package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.tenant.Headroom;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.search.Concurrently;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Sends the statements of one request, and holds it to its limits. Closing it waits for all that it started. */
public final class Execution implements AutoCloseable {
    /** The most groups that the gateway will hold in order to choose among them itself. */
    public static final int MAX_CANDIDATES = 500_000;

    private static final int MAX_CONCURRENT_STATEMENTS = 16;
    private static final long BYTES_PER_RESULT = 200;

    private final Targets targets;
    private final Query query;
    private final int maxBuckets;
    private final Queue<Concurrently.Task<?>> tasks = new ConcurrentLinkedQueue<>();
    private final Semaphore turns = new Semaphore(MAX_CONCURRENT_STATEMENTS);
    private final AtomicLong buckets = new AtomicLong();
    private final AtomicLong results = new AtomicLong();
    private final Headroom.Tally memory = new Headroom.Tally();
    private final AtomicInteger scripts = new AtomicInteger();

    public Execution(Targets targets, Query query, int maxBuckets) {
        this.query = query;
        this.targets = targets;
        this.maxBuckets = maxBuckets;
    }

    public Targets targets() {
        return targets;
    }

    public Query searchQuery() {
        return query;
    }

    public int maxBuckets() {
        return maxBuckets;
    }

    public <T> Supplier<T> start(Supplier<T> work) {
        Concurrently.Task<T> task = Concurrently.start(work);
        tasks.add(task);
        return task::join;
    }

    public List<Cell> query(Scope scope, List<Calculation> calculations, Selection selection) {
        if (isEmpty(scope) || (scope.depth() == 0 && calculations.isEmpty())) {
            return scope.depth() == 0 ? List.of(Cell.empty(List.of(), calculations)) : List.of();
        }
        GroupedQuery grouped =
                GroupedQuery.of(targets.namespaces(), scope.filter(), scope.steps(), calculations, selection);
        try {
            return inTurn(() -> targets.view().aggregate(grouped)).stream()
                    .map(group -> new Cell(group.keys(), group.results()))
                    .toList();
        } catch (PlatformException e) {
            if (e.kind() == PlatformException.Kind.TOO_MANY_GROUPS) {
                throw selection.maxGroups() > maxBuckets ? tooManyCandidates() : tooManyBuckets();
            }
            throw e;
        }
    }

    /** One cell for each bucket of the scope that holds a log, by its keys. */
    public Map<List<Value>, Cell> queryEach(Scope scope, List<Calculation> calculations) {
        return query(scope, calculations, everyBucket()).stream()
                .collect(Collectors.toMap(Cell::keys, Function.identity()));
    }

    public List<Hit> find(Scope scope, List<SortKey> sort, List<Expression> values, int offset, int limit) {
        if (isEmpty(scope) || limit == 0) {
            return List.of();
        }
        var raw = new RawQuery(targets.namespaces(), scope.filter(), scope.steps(), sort, values, offset, limit);
        return inTurn(() -> targets.view().find(raw));
    }

    private boolean isEmpty(Scope scope) {
        return scope.filter().equals(Filter.NONE) || targets.namespaces().isEmpty();
    }

    private <T> T inTurn(Supplier<T> statement) {
        turns.acquireUninterruptibly();
        try {
            return statement.get();
        } finally {
            turns.release();
        }
    }

    public Selection everyBucket() {
        return Selection.all(maxBuckets);
    }

    public int maxCandidates() {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(MAX_CANDIDATES, maxBuckets + 1L));
    }

    /** Called before the buckets are built. */
    public void reserveBuckets(long count) {
        if (buckets.addAndGet(count) > maxBuckets) {
            throw tooManyBuckets();
        }
    }

    /** Called before the results of one bucket's aggregations are built. */
    void reserveResults(int count) {
        Limit.RESULTS.check(results.addAndGet(count));
        memory.add(count * BYTES_PER_RESULT);
    }

    public RequestException tooManyBuckets() {
        return new RequestException(
                        503,
                        "too_many_buckets_exception",
                        "Trying to create too many buckets. Must be less than or equal to: [" + maxBuckets
                                + "]. This limit can be set by changing the [search.max_buckets] setting.")
                .inSearchPhase();
    }

    public RequestException tooManyCandidates() {
        return RequestException.unsupported(
                "an aggregation that must weigh more than " + maxCandidates() + " values in the gateway");
    }

    /** How many of the sources planned so far are scripts, which can fail on a log. */
    public int scriptCount() {
        return scripts.get();
    }

    void noteScript() {
        scripts.incrementAndGet();
    }

    @Override
    public void close() {
        // A task queues those that it starts before it ends, so an empty queue means that none is left.
        for (Concurrently.Task<?> task = tasks.poll(); task != null; task = tasks.poll()) {
            task.close();
        }
    }
}
