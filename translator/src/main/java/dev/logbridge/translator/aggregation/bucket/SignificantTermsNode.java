package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.dsl.aggregation.ValuesSource;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Aggregate;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Test;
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
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.ValueFormat;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** {@code significant_terms} and {@code significant_text}. Every term with enough logs is scored. */
final class SignificantTermsNode implements Node {
    /** Beyond this, counting every term of the background is cheaper than listing the wanted ones. */
    private static final int MAX_LISTED_TERMS = 10_000;

    private final BucketSpec.SignificantTerms spec;
    private final Place place;
    private final Source source;
    private final Expression keys;
    private final Scope background;
    private final Level children;
    private final ToDoubleFunction<Frequencies> scorer;

    SignificantTermsNode(Aggregation aggregation, BucketSpec.SignificantTerms spec, Place place) {
        this.spec = spec;
        this.place = place;
        source = spec.ofText()
                ? tokens(spec.source(), place.targets())
                : Sources.resolve(spec.source(), Sources.Use.TERMS, aggregation, place);
        if (source.values().type() == ValueType.DOUBLE && !source.isUnmapped()) {
            throw RequestException.illegalArgument("No support for examining floating point numerics");
        }
        keys = TermFilters.apply(aggregation.name(), spec.filter(), source.values(), source, place);
        Scope everything = Scope.everything(place.nestedPath());
        background = spec.background() == null ? everything : everything.where(place.filter(spec.background()));
        children = place.children(aggregation);
        scorer = Frequencies.scorer(spec.significance());
    }

    private static Source tokens(ValuesSource spec, Targets targets) {
        String name = spec.field();
        if (name == null || spec.script() != null || spec.missing() != null) {
            throw RequestException.illegalArgument("[significant_text] takes a [field], and no [script] or [missing]");
        }
        Expression none = new Expression.Nothing(ValueType.STRING);
        Expression tokens = targets.field(name).isEmpty()
                ? none
                : targets.expression(scope -> scope.field(name)
                        .map(field -> {
                            Expression values = scope.read(field);
                            if (values.type() != ValueType.STRING) {
                                throw RequestException.illegalArgument("Field [" + name + "] of type ["
                                        + field.typeName() + "] is not supported for aggregation [significant_text]");
                            }
                            return values;
                        })
                        .orElse(none));
        return new Source(tokens, Source.Kind.STRING, ValueFormat.RAW, name);
    }

    @Override
    public List<Calculation> needs() {
        return List.of(Calculation.COUNT);
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        if (source.isUnmapped()) {
            return _ -> new MultiBucket("sigsterms", Fields.NONE, false, List.of());
        }
        Execution execution = place.execution();
        Supplier<Long> supersetSize = execution.start(this::backgroundSize);
        Scope grouped = scope.groupBy(keys);
        BucketSpec.Thresholds thresholds = spec.thresholds();
        Filter frequent = Groups.countAtLeast((long)
                Math.ceil(Math.max(thresholds.minDocCount(), thresholds.shardMinDocCount()) * place.sampleRate()));
        List<Cell> candidates = execution.query(
                grouped,
                children.needsWithCount(),
                new Selection(frequent, List.of(), scope.depth(), Selection.UNLIMITED, execution.maxCandidates()));
        Map<Value, Long> inBackground = backgroundCounts(candidates);
        Map<List<Value>, Long> subsetSizes = parents.get().stream().collect(Collectors.toMap(Cell::keys, Cell::count));
        var scores = new HashMap<List<Value>, Double>();
        Map<List<Value>, List<Cell>> chosen = Cell.byParent(candidates, scope.depth());
        chosen.replaceAll((parent, cells) -> {
            long subsetSize = place.scale(subsetSizes.getOrDefault(parent, 0L));
            for (Cell cell : cells) {
                var frequencies = new Frequencies(
                        place.scale(cell.count()),
                        subsetSize,
                        inBackground.getOrDefault(cell.key(), 0L),
                        supersetSize.get());
                scores.put(cell.keys(), scorer.applyAsDouble(frequencies));
            }
            ToDoubleFunction<Cell> score = cell -> scores.getOrDefault(cell.keys(), 0.0);
            return cells.stream()
                    .filter(cell -> score.applyAsDouble(cell) > 0)
                    .sorted(Comparator.comparingDouble(score).reversed())
                    .limit(thresholds.size())
                    .toList();
        });
        Groups groups = Groups.of(place, children, grouped, chosen, true);
        long everything = supersetSize.get();
        return parent -> new MultiBucket(
                "sig" + TermFilters.prefix(source) + "terms",
                json -> {
                    json.writeNumberField("doc_count", place.scale(parent.count()));
                    json.writeNumberField("bg_count", everything);
                },
                false,
                groups.buckets(
                        groups.within(parent),
                        cell -> Label.of(cell.key(), source).with(json -> {
                            json.writeNumberField("score", scores.getOrDefault(cell.keys(), 0.0));
                            json.writeNumberField("bg_count", inBackground.getOrDefault(cell.key(), 0L));
                        })));
    }

    /** With no filter the background is Lucene's whole index, in which each nested element is a document too. */
    private long backgroundSize() {
        var counts = new ArrayList<>(needs());
        if (spec.background() == null) {
            place.targets().scopes().stream()
                    .flatMap(scope -> scope.mapping().fields().stream())
                    .flatMap(field -> field.nestedPath().stream())
                    .distinct()
                    .map(path -> new Expression.InElements(path, Filter.ALL, Expression.Property.ELEMENT))
                    .forEach(elements -> counts.add(Calculation.of(new Aggregate.ValueCount(elements))));
        }
        Scope scope = spec.background() == null ? Scope.of(Filter.ALL) : background;
        return place.execution().query(scope, counts, Selection.all(1)).getFirst().values().stream()
                .mapToLong(Value::asLong)
                .sum();
    }

    private Map<Value, Long> backgroundCounts(List<Cell> candidates) {
        List<Value> terms = candidates.stream().map(Cell::key).distinct().toList();
        // The background is what the index holds, and a stand-in for missing values is not in it.
        Expression stored = source.values() instanceof Expression.OrElse(var own, var _) ? own : source.values();
        if (terms.isEmpty()) {
            return Map.of();
        }
        Expression wanted = terms.size() > MAX_LISTED_TERMS ? stored : Expressions.where(stored, new Test.OneOf(terms));
        Execution execution = place.execution();
        return execution.query(background.groupBy(wanted), needs(), Selection.all(execution.maxCandidates())).stream()
                .collect(Collectors.toMap(Cell::key, Cell::count));
    }
}
