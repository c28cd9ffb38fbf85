package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.dsl.aggregation.DateInterval.Calendar;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Level;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Rounding;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.plan.Sources;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.aggregation.result.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * {@code auto_date_histogram}. Each enclosing bucket gets the finest interval that covers its own times in no more
 * than the wanted number of buckets. An interval of several units is counted from the first bucket.
 */
final class AutoDateHistogramNode implements Node {
    private static final List<Scale> SCALES = List.of(
            new Scale(Calendar.SECOND, List.of(1, 5, 10, 30)),
            new Scale(Calendar.MINUTE, List.of(1, 5, 10, 30)),
            new Scale(Calendar.HOUR, List.of(1, 3, 12)),
            new Scale(Calendar.DAY, List.of(1, 7)),
            new Scale(Calendar.MONTH, List.of(1, 3)),
            new Scale(Calendar.YEAR, List.of(1, 5, 10, 20, 50, 100)));

    private record Scale(Calendar unit, List<Integer> multiples) {}

    private record Division(String interval, List<Long> starts) {}

    private final BucketSpec.AutoDateHistogram spec;
    private final Place place;
    private final Source source;
    private final Expression times;
    private final Level children;

    AutoDateHistogramNode(Aggregation aggregation, BucketSpec.AutoDateHistogram spec, Place place) {
        this.spec = spec;
        this.place = place;
        source = Sources.resolve(spec.source(), Sources.Use.DATES, aggregation, place);
        times = Expressions.convert(source.values(), ValueType.LONG);
        children = place.children(aggregation);
        int ceiling = place.execution().maxBuckets() / 30;
        if (spec.buckets() > ceiling) {
            throw RequestException.illegalArgument("buckets must be less than " + ceiling);
        }
    }

    @Override
    public List<Calculation> needs() {
        return Span.calculations(times);
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        var divisions = new HashMap<List<Value>, Division>();
        var sharing = new LinkedHashMap<List<Long>, List<Cell>>();
        long buckets = 0;
        for (Cell parent : parents.get()) {
            Span span = Span.of(parent);
            if (!span.isEmpty()) {
                Division division = divide(span);
                buckets += division.starts().size();
                if (buckets > place.execution().maxBuckets()) {
                    throw place.execution().tooManyBuckets();
                }
                divisions.put(parent.keys(), division);
                sharing.computeIfAbsent(division.starts(), _ -> new ArrayList<>())
                        .add(parent);
            }
        }
        var parts = new ArrayList<Expression>();
        sharing.forEach((starts, cells) -> parts.add(Expressions.when(
                sharing.size() == 1 ? Filter.ALL : scope.among(cells), new Expression.Stretch(times, starts, starts))));
        Expression keys = parts.isEmpty() ? new Expression.Nothing(ValueType.LONG) : Expressions.union(parts);
        var selection = new Selection(
                Filter.ALL,
                List.of(),
                scope.depth(),
                Selection.UNLIMITED,
                place.execution().maxBuckets());
        Groups groups = Groups.load(place, children, scope.groupBy(keys), selection);
        var none = new Division("1" + spec.minimum().symbol(), List.of());
        return parent -> result(parent, divisions.getOrDefault(parent.keys(), none), groups);
    }

    private Result result(Cell parent, Division division, Groups groups) {
        Map<Value, Cell> found = groups.within(parent).stream().collect(Collectors.toMap(Cell::key, cell -> cell));
        List<Calculation> needs = children.needsWithCount();
        List<Cell> cells = division.starts().stream()
                .<Value>map(Value.Whole::new)
                .map(key -> found.containsKey(key) ? found.get(key) : Cell.empty(parent.keysWith(List.of(key)), needs))
                .toList();
        return new MultiBucket(
                "auto_date_histogram",
                json -> json.writeStringField("interval", division.interval()),
                false,
                groups.buckets(cells, cell -> Label.of(cell.key(), source)));
    }

    private Division divide(Span span) {
        for (Scale scale : SCALES) {
            boolean coarsest = scale.unit() == Calendar.YEAR;
            long most = coarsest
                    ? place.execution().maxBuckets()
                    : (long) spec.buckets() * scale.multiples().getLast();
            if (scale.unit().compareTo(spec.minimum()) >= 0) {
                List<Long> starts = starts(span, scale.unit(), most);
                if (!starts.isEmpty()
                        && (coarsest
                                || starts.getLast() - starts.getFirst()
                                        <= most * scale.unit().millis())) {
                    return merge(starts, scale);
                }
            }
        }
        throw place.execution().tooManyBuckets();
    }

    /** Empty if there would be more than the most allowed. */
    private List<Long> starts(Span span, Calendar unit, long most) {
        if (((double) span.last() - span.first()) / unit.millis() > 2.0 * most) {
            return List.of();
        }
        var rounding = new Rounding(unit, spec.source().zone());
        var starts = new ArrayList<Long>();
        long last = rounding.round(span.last());
        for (long key = rounding.round(span.first()); key <= last && starts.size() <= most; key = rounding.next(key)) {
            starts.add(key);
        }
        return starts.size() > most ? List.of() : starts;
    }

    private Division merge(List<Long> starts, Scale scale) {
        int multiple = scale.multiples().stream()
                .filter(each -> Math.ceilDiv(starts.size(), each) <= spec.buckets())
                .findFirst()
                .orElse(1);
        return new Division(
                multiple + scale.unit().symbol(),
                IntStream.iterate(0, i -> i < starts.size(), i -> i + multiple)
                        .mapToObj(starts::get)
                        .toList());
    }
}
