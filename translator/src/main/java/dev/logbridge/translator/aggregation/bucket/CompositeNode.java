package dev.logbridge.translator.aggregation.bucket;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.dsl.aggregation.ValuesSource;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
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
import dev.logbridge.translator.mapping.ValueFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** {@code composite}: a page of the combinations of several sources' keys. */
final class CompositeNode implements Node {
    private final BucketSpec.Composite spec;
    private final Place place;
    private final List<Column> columns;
    private final List<Optional<Value>> after;
    private final Level children;

    /**
     * One source. If it has a bucket for missing values it takes two keys: a rank that puts that bucket before or after
     * the rest, and then the value.
     *
     * @param shown a key as replies give it
     */
    private record Column(
            BucketSpec.CompositeSource spec,
            Function<Scope, Expression> keys,
            Function<Scalar, Value> parser,
            UnaryOperator<Value> shown) {
        Value rank(boolean present) {
            return new Value.Whole(present == spec.missingFirst() ? 1 : 0);
        }
    }

    CompositeNode(Aggregation aggregation, BucketSpec.Composite spec, Place place) {
        if (place.parent() != null && place.parent().spec().isMultiBucket()) {
            throw RequestException.illegalArgument(
                    "[composite] aggregation cannot be used with a parent aggregation of type: ["
                            + place.parent().type() + "]");
        }
        this.spec = spec;
        this.place = place;
        columns = spec.sources().stream()
                .map(source -> column(aggregation, source))
                .toList();
        after = IntStream.range(0, spec.after().size())
                .mapToObj(i -> spec.after().get(i).map(columns.get(i).parser()))
                .toList();
        children = place.children(aggregation);
    }

    private Column column(Aggregation aggregation, BucketSpec.CompositeSource column) {
        return switch (column.keys()) {
            case BucketSpec.Terms terms -> {
                ValuesSource given = terms.sources().getFirst();
                Source source = Sources.resolve(given, Sources.Use.TERMS, aggregation, place);
                yield column(
                        column, _ -> source.values(), source, source.values().type(), given);
            }
            case BucketSpec.Histogram histogram -> {
                var axis = new NumberAxis(aggregation, histogram, place);
                yield column(column, axis::keys, axis.source(), ValueType.DOUBLE, histogram.source());
            }
            case BucketSpec.DateHistogram histogram -> {
                var axis = new DateAxis(aggregation, histogram, place);
                yield column(column, axis::keys, axis.source(), ValueType.LONG, histogram.source());
            }
            case BucketSpec.GeoGrid grid -> {
                Expression tiles = GeoCells.keys(aggregation, grid, place);
                yield new Column(
                        column,
                        _ -> tiles,
                        given -> GeoCells.parseTile(given.text()),
                        key -> new Value.Text(GeoCells.print(key, grid)));
            }
        };
    }

    /** A date stays a number unless the request gives a format. */
    private Column column(
            BucketSpec.CompositeSource column,
            Function<Scope, Expression> keys,
            Source source,
            ValueType type,
            ValuesSource given) {
        Source shown =
                source.kind() == Source.Kind.DATE && given.format() == null ? Source.computed(ValueFormat.RAW) : source;
        boolean asText = type == ValueType.IP || given.format() != null;
        return new Column(
                column,
                keys,
                key -> shown.parse(key, type, place.targets().now()),
                key -> asText ? new Value.Text(shown.print(key)) : key);
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        Scope grouped = scope;
        var sort = new ArrayList<SortKey>();
        var start = new ArrayList<Value>();
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            Expression values = column.keys().apply(scope);
            Value filler = filler(values.type());
            if (column.spec().missingBucket()) {
                grouped = grouped.groupBy(new Expression.Choose(
                        Expressions.matches(values, Test.ANY),
                        new Expression.Constant(column.rank(true)),
                        new Expression.Constant(column.rank(false))));
                sort.add(new SortKey(grouped.keys().getLast(), false, false));
                values = new Expression.OrElse(values, new Expression.Constant(filler));
            }
            grouped = grouped.groupBy(values);
            sort.add(new SortKey(grouped.keys().getLast(), column.spec().descending(), false));
            if (!after.isEmpty()) {
                if (column.spec().missingBucket()) {
                    start.add(column.rank(after.get(i).isPresent()));
                }
                start.add(after.get(i).orElse(filler));
            }
        }
        Scope page = after.isEmpty() ? grouped : grouped.then(new Step.Keep(beyond(sort, start)));
        var selection = new Selection(
                Filter.ALL, sort, scope.depth(), spec.size(), place.execution().maxBuckets());
        Groups groups = Groups.load(place, children, page, selection);
        return parent -> result(groups.within(parent), groups, scope.depth());
    }

    private static Value filler(ValueType type) {
        return switch (type) {
            case LONG, DOUBLE -> Expressions.number(0, type);
            case STRING -> new Value.Text("");
            case BOOLEAN -> new Value.Bool(false);
            case IP -> new Value.Address(0, 0);
        };
    }

    /** The combinations that sort after the start. */
    private static Filter beyond(List<SortKey> sort, List<Value> start) {
        Filter later = Filter.NONE;
        for (int i = sort.size() - 1; i >= 0; i--) {
            SortKey key = sort.get(i);
            Value value = start.get(i);
            Test past = key.descending()
                    ? new Test.Range(null, false, value, false)
                    : new Test.Range(value, false, null, false);
            later = Filter.anyOf(
                    new Filter.Matches(key.value(), past),
                    Filter.allOf(new Filter.Matches(key.value(), Test.is(value)), later));
        }
        return later;
    }

    private Result result(List<Cell> cells, Groups groups, int depth) {
        List<Bucket> buckets = groups.buckets(cells, cell -> {
            List<Value> key = key(cell.keys().listIterator(depth));
            return new Label(new Value.Many(key), key.toString(), json -> write(json, "key", key));
        });
        Fields header = buckets.isEmpty()
                ? Fields.NONE
                : json -> write(json, "after_key", buckets.getLast().key().asList());
        return new MultiBucket("composite", header, false, buckets);
    }

    private List<Value> key(Iterator<Value> keys) {
        var shown = new ArrayList<Value>();
        for (Column column : columns) {
            boolean present = !column.spec().missingBucket() || keys.next().equals(column.rank(true));
            Value value = keys.next();
            shown.add(present ? column.shown().apply(value) : Value.NONE);
        }
        return shown;
    }

    private void write(JsonGenerator json, String name, List<Value> key) throws IOException {
        json.writeObjectFieldStart(name);
        for (int i = 0; i < key.size(); i++) {
            json.writeFieldName(columns.get(i).spec().name());
            switch (key.get(i)) {
                case Value.None _ -> json.writeNull();
                case Value.Bool(boolean value) -> json.writeBoolean(value);
                case Value.Text(String text) -> json.writeString(text);
                default -> Label.writeKey(json, key.get(i), "");
            }
        }
        json.writeEndObject();
    }
}
