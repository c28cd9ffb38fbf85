package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Level;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.plan.Sources;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.aggregation.result.Result;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@code terms} and {@code multi_terms}. Counts are exact, and the thresholds work as they do on an index with one
 * shard: the first {@code shard_size} terms are shortlisted, and those with enough logs are shown.
 */
final class TermsNode implements Node {
    private final String name;
    private final BucketSpec.Terms spec;
    private final BucketSpec.Thresholds thresholds;
    private final Place place;
    private final List<Source> sources;
    private final List<Expression> keys;
    private final Level children;
    private final Ordering ordering;
    private final Level ranking;
    private final int shardSize;
    /** Under such an order Elasticsearch cannot bound its error, and says so once the shortlist is full. */
    private final boolean unbounded;

    TermsNode(Aggregation aggregation, BucketSpec.Terms spec, Place place) {
        this.name = aggregation.name();
        this.spec = spec;
        this.place = place;
        thresholds = spec.thresholds();
        sources = spec.sources().stream()
                .map(source -> Sources.resolve(source, Sources.Use.TERMS, aggregation, place))
                .toList();
        keys = sources.stream()
                .map(source -> TermFilters.apply(aggregation.name(), spec.filter(), source.values(), source, place))
                .toList();
        children = place.children(aggregation);
        ordering = new Ordering(spec.order(), aggregation.children());
        ranking = place.inside(aggregation).plan(ordering.prune(aggregation.children()));
        boolean defaulted = thresholds.shardSize() == 0 && !ordering.startsWithKey();
        shardSize =
                Math.max(thresholds.size(), defaulted ? (int) (thresholds.size() * 1.5 + 10) : thresholds.shardSize());
        unbounded = !ordering.startsWithKey() && !ordering.startsWithLargest();
    }

    /** How many times the logs would be counted if every term were shown. */
    @Override
    public List<Calculation> needs() {
        if (keys.stream().anyMatch(Expression.Nothing.class::isInstance)) {
            return List.of(new Calculation(new Aggregate.Count(), Filter.NONE));
        }
        if (keys.size() == 1) {
            return List.of(Calculation.of(new Aggregate.ValueCount(new Expression.Distinct(keys.getFirst()))));
        }
        Expression combinations = keys.stream()
                .<Expression>map(key -> new Expression.Reduce(Expression.Reduction.COUNT, new Expression.Distinct(key)))
                .reduce((a, b) -> Expressions.call(BasicFunction.MULTIPLY, ValueType.LONG, a, b))
                .orElseThrow();
        return List.of(Calculation.of(new Aggregate.Sum(combinations)));
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        Scope grouped = scope.groupBy(keys);
        int limit = thresholds.minDocCount() > 1 || unbounded ? shardSize : thresholds.size();
        Map<List<Value>, List<Cell>> shortlists = shortlists(scope, grouped, parents, limit);
        var shown = new LinkedHashMap<List<Value>, List<Cell>>();
        boolean cut = thresholds.shardMinDocCount() > 1;
        for (Map.Entry<List<Value>, List<Cell>> entry : shortlists.entrySet()) {
            List<Cell> cells = entry.getValue().stream()
                    .filter(this::isFrequent)
                    .limit(thresholds.size())
                    .toList();
            shown.put(entry.getKey(), cells);
            cut |= entry.getValue().size() >= limit
                    || cells.size() < entry.getValue().size();
        }
        Groups groups = Groups.of(place, children, grouped, shown, cut);
        return parent -> result(parent, shortlists.getOrDefault(parent.keys(), List.of()), groups);
    }

    private boolean isFrequent(Cell cell) {
        return place.scale(cell.count()) >= thresholds.minDocCount();
    }

    private Map<List<Value>, List<Cell>> shortlists(
            Scope scope, Scope grouped, Supplier<List<Cell>> parents, int limit) {
        Execution execution = place.execution();
        int depth = scope.depth();
        Filter having = Groups.countAtLeast(Math.min(thresholds.shardMinDocCount(), thresholds.minDocCount()));
        boolean wantsEmpty =
                thresholds.minDocCount() == 0 && !sources.getFirst().isUnmapped();
        Optional<List<SortKey>> sort = ordering.sortKeys(grouped.keys().subList(depth, grouped.depth()), children)
                .filter(_ -> !wantsEmpty || ordering.orderOfEmptyBuckets().isPresent());
        int maxGroups =
                sort.isPresent() && limit == thresholds.size() ? execution.maxBuckets() : execution.maxCandidates();
        var selection = new Selection(
                having, sort.orElse(List.of()), depth, sort.isPresent() ? limit : Selection.UNLIMITED, maxGroups);
        if (sort.isPresent() && !wantsEmpty) {
            return Cell.byParent(execution.query(grouped, children.needsWithCount(), selection), depth);
        }
        Supplier<List<Cell>> allTerms = wantsEmpty ? execution.start(() -> termsOfIndex(limit)) : List::of;
        List<Calculation> needs = Stream.concat(children.needsWithCount().stream(), ranking.needs().stream())
                .toList();
        var candidates = new ArrayList<>(execution.query(grouped, needs, selection));
        if (wantsEmpty) {
            addEmptyTerms(candidates, parents.get(), allTerms.get(), needs);
        }
        return rank(candidates, grouped, depth, limit);
    }

    /** With {@code min_doc_count} 0, terms come from the whole index, whatever the query. */
    private List<Cell> termsOfIndex(int limit) {
        Source source = sources.getFirst();
        Expression values = source.values();
        if (source.kind() == Source.Kind.STRING && values instanceof Expression.OrElse(var own, var fallback)) {
            values = new Expression.Union(List.of(own, fallback));
        }
        Scope all = Scope.everything(place.nestedPath())
                .groupBy(TermFilters.apply(name, spec.filter(), values, source, place));
        Execution execution = place.execution();
        Selection selection = ordering.orderOfEmptyBuckets()
                .map(order -> new Selection(
                        Filter.ALL,
                        List.of(new SortKey(all.keys().getFirst(), order.descending(), false)),
                        0,
                        limit,
                        execution.maxBuckets()))
                .orElse(Selection.all(execution.maxCandidates()));
        return execution.query(all, List.of(Calculation.COUNT), selection);
    }

    private void addEmptyTerms(List<Cell> candidates, List<Cell> parents, List<Cell> terms, List<Calculation> needs) {
        Execution execution = place.execution();
        if ((long) parents.size() * Math.min(terms.size(), thresholds.size()) > execution.maxBuckets()) {
            throw execution.tooManyBuckets();
        }
        if ((long) parents.size() * terms.size() > execution.maxCandidates()) {
            throw execution.tooManyCandidates();
        }
        Set<List<Value>> present = candidates.stream().map(Cell::keys).collect(Collectors.toSet());
        List<Value> zeros = Cell.empty(List.of(), needs).values();
        for (Cell parent : parents) {
            for (Cell term : terms) {
                List<Value> cellKeys = parent.keysWith(term.keys());
                if (!present.contains(cellKeys)) {
                    candidates.add(new Cell(cellKeys, zeros));
                }
            }
        }
    }

    /** Orders the candidates in the gateway, having built only what the order reads. */
    private Map<List<Value>, List<Cell>> rank(List<Cell> candidates, Scope grouped, int depth, int limit) {
        int split = 1 + children.needs().size();
        UnaryOperator<Cell> rankingPart =
                cell -> cell.slice(split, cell.values().size());
        Level.Reader reader =
                ranking.open(grouped, () -> candidates.stream().map(rankingPart).toList());
        Function<Cell, Bucket> bucket =
                cell -> new Bucket(key(cell), "", Fields.NONE, cell.count(), reader.read(rankingPart.apply(cell)));
        Map<List<Value>, List<Cell>> byParent = Cell.byParent(candidates, depth);
        byParent.replaceAll((_, cells) -> ordering.sort(cells, bucket).stream()
                .limit(limit)
                .map(cell -> cell.slice(0, split))
                .toList());
        return byParent;
    }

    private Value key(Cell cell) {
        int depth = cell.keys().size();
        return keys.size() == 1 ? cell.key() : new Value.Many(cell.keys().subList(depth - keys.size(), depth));
    }

    private Result result(Cell parent, List<Cell> shortlist, Groups groups) {
        List<Cell> shown = groups.within(parent);
        long accounted = Stream.concat(shown.stream(), shortlist.stream().filter(cell -> !isFrequent(cell)))
                .mapToLong(Cell::count)
                .sum();
        long others = place.scale((long) parent.number(0) - accounted);
        long error = unbounded && shortlist.size() >= shardSize ? -1 : 0;
        Fields errorField = json -> json.writeNumberField("doc_count_error_upper_bound", error);
        return new MultiBucket(
                keys.size() == 1 ? TermFilters.prefix(sources.getFirst()) + "terms" : "multi_terms",
                json -> {
                    errorField.write(json);
                    json.writeNumberField("sum_other_doc_count", others);
                },
                false,
                groups.buckets(shown, cell -> spec.showError() ? label(cell).with(errorField) : label(cell)));
    }

    private Label label(Cell cell) {
        if (keys.size() == 1) {
            return Label.of(cell.key(), sources.getFirst());
        }
        List<Value> parts = key(cell).asList();
        List<String> texts = IntStream.range(0, parts.size())
                .mapToObj(i -> sources.get(i).print(parts.get(i)))
                .toList();
        String text = String.join("|", texts);
        return new Label(key(cell), text, json -> {
            json.writeArrayFieldStart("key");
            for (int i = 0; i < parts.size(); i++) {
                if (sources.get(i).isFormatted()) {
                    json.writeString(texts.get(i));
                } else {
                    Label.writeKey(json, parts.get(i), texts.get(i));
                }
            }
            json.writeEndArray();
            json.writeStringField("key_as_string", text);
        });
    }
}
