package dev.logbridge.translator.aggregation.bucket;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GeoFunction;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.plan.Sources;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.aggregation.result.Result;
import dev.logbridge.translator.mapping.Addresses;
import dev.logbridge.translator.mapping.ValueFormat;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The aggregations whose buckets are ranges of numbers, dates, addresses or distances. */
final class RangeBuckets {
    private record Interval(@Nullable String key, double from, double to) {}

    private record Block(@Nullable String key, Value.@Nullable Address from, Value.@Nullable Address to) {}

    private RangeBuckets() {}

    static Node numbers(Aggregation aggregation, BucketSpec.Ranges spec, Place place) {
        Source source = Sources.resolve(
                spec.source(), spec.dates() ? Sources.Use.DATES : Sources.Use.NUMBERS, aggregation, place);
        long now = place.targets().now();
        ToDoubleFunction<Scalar> reader = given -> {
            if (given instanceof Scalar.Text || given instanceof Scalar.Bool) {
                return source.parse(given, ValueType.DOUBLE, now).asDouble();
            }
            double number = Double.parseDouble(given.text());
            // A date range reads even a number in its format, so 2024 can be a year.
            return spec.dates()
                    ? source.parse(new Scalar.Text(Long.toString((long) number)), ValueType.DOUBLE, now)
                            .asDouble()
                    : number;
        };
        List<Interval> intervals = intervals(spec.ranges(), reader, Double.NEGATIVE_INFINITY).stream()
                .sorted(Comparator.comparingDouble(Interval::from).thenComparingDouble(Interval::to))
                .toList();
        List<Label> labels = intervals.stream()
                .map(interval -> label(interval, source, Double.NEGATIVE_INFINITY, spec.keyed()))
                .toList();
        return listed(aggregation, place, source, conditions(source.numbers(), intervals), labels, spec.keyed());
    }

    /** Unlike other ranges, these keep the order of the request. */
    static Node distances(Aggregation aggregation, BucketSpec.GeoDistance spec, Place place) {
        Expression meters = Expressions.call(
                spec.plane() ? GeoFunction.PLANE_DISTANCE : GeoFunction.ARC_DISTANCE,
                ValueType.DOUBLE,
                Sources.resolve(spec.source(), Sources.Use.POINTS, aggregation, place)
                        .values(),
                Expressions.of(spec.origin().lat()),
                Expressions.of(spec.origin().lon()));
        var source = new Source(
                Expressions.call(BasicFunction.DIVIDE, ValueType.DOUBLE, meters, Expressions.of(spec.unitMeters())),
                Source.Kind.NUMBER,
                ValueFormat.RAW,
                null);
        List<Interval> intervals = intervals(
                spec.ranges(), given -> source.parse(given, ValueType.DOUBLE, 0).asDouble(), 0);
        List<Label> labels = intervals.stream()
                .map(interval -> label(interval, source, 0, spec.keyed()))
                .toList();
        return listed(aggregation, place, source, conditions(source.values(), intervals), labels, spec.keyed());
    }

    private static Node listed(
            Aggregation aggregation,
            Place place,
            Source source,
            List<Filter> conditions,
            List<Label> labels,
            boolean keyed) {
        FixedBuckets buckets = FixedBuckets.listed(aggregation, place, conditions, labels, keyed);
        return source.isUnmapped() && !aggregation.type().equals("ip_range") ? new Unmapped(buckets) : buckets;
    }

    /** The ranges of an unmapped field are like the gaps of a histogram: nothing inside them is looked for. */
    private record Unmapped(Node ranges) implements Node {
        @Override
        public List<Calculation> needs() {
            return ranges.needs();
        }

        @Override
        public Reader open(Scope scope, Supplier<List<Cell>> parents) {
            return ranges.open(scope, List::of);
        }
    }

    /** Alone among ranges, those of addresses are not listed in a bucket that only fills a gap. */
    private record BlankInGaps(Node ranges, Result blank) implements Node {
        @Override
        public List<Calculation> needs() {
            return ranges.needs();
        }

        @Override
        public Reader open(Scope scope, Supplier<List<Cell>> parents) {
            Reader reader = ranges.open(scope, parents);
            Set<List<Value>> real = parents.get().stream().map(Cell::keys).collect(Collectors.toSet());
            return parent -> real.contains(parent.keys()) ? reader.read(parent) : blank;
        }
    }

    private static List<Interval> intervals(
            List<BucketSpec.Range> ranges, ToDoubleFunction<Scalar> reader, double least) {
        return ranges.stream()
                .map(range -> new Interval(
                        range.key(),
                        range.from() == null ? least : reader.applyAsDouble(range.from()),
                        range.to() == null ? Double.POSITIVE_INFINITY : reader.applyAsDouble(range.to())))
                .toList();
    }

    private static List<Filter> conditions(Expression values, List<Interval> intervals) {
        boolean whole = values.type() == ValueType.LONG;
        return intervals.stream()
                .map(interval -> {
                    if (!(interval.from() < interval.to())) {
                        return Filter.NONE;
                    }
                    Value from = interval.from() == Double.NEGATIVE_INFINITY ? null : bound(interval.from(), whole);
                    boolean endless = interval.to() > (whole ? 0x1p63 : Double.MAX_VALUE);
                    return Expressions.matches(
                            values,
                            new Test.Range(from, from != null, endless ? null : bound(interval.to(), whole), false));
                })
                .toList();
    }

    private static Value bound(double number, boolean whole) {
        return whole ? new Value.Whole((long) Math.ceil(number)) : new Value.Real(number);
    }

    private static Label label(Interval interval, Source source, double least, boolean keyed) {
        String from = Double.isInfinite(interval.from()) ? "*" : source.print(interval.from());
        String to = Double.isInfinite(interval.to()) ? "*" : source.print(interval.to());
        String name = interval.key() != null ? interval.key() : (interval.from() == least ? "*" : from) + "-" + to;
        return named(name, keyed, json -> {
            writeEnd(json, "from", interval.from(), source.isFormatted() ? from : null);
            writeEnd(json, "to", interval.to(), source.isFormatted() ? to : null);
        });
    }

    private static void writeEnd(JsonGenerator json, String name, double value, @Nullable String text)
            throws IOException {
        if (!Double.isInfinite(value)) {
            json.writeNumberField(name, value);
            if (text != null) {
                json.writeStringField(name + "_as_string", text);
            }
        }
    }

    private static Label named(String name, boolean keyed, Fields ends) {
        return keyed
                ? new Label(new Value.Text(name), name, ends)
                : Label.named(name).with(ends);
    }

    static Node addresses(Aggregation aggregation, BucketSpec.IpRanges spec, Place place) {
        Source source = Sources.resolve(spec.source(), Sources.Use.ADDRESSES, aggregation, place);
        Comparator<Value.Address> byBytes = Ordering::compareKeys;
        List<Block> blocks = spec.ranges().stream()
                .map(RangeBuckets::block)
                .sorted(Comparator.comparing(Block::from, Comparator.nullsFirst(byBytes))
                        .thenComparing(Block::to, Comparator.nullsLast(byBytes)))
                .toList();
        List<Filter> conditions = blocks.stream()
                .map(block ->
                        Expressions.matches(source.values(), new Test.Range(block.from(), true, block.to(), false)))
                .toList();
        List<Label> labels =
                blocks.stream().map(block -> label(block, spec.keyed())).toList();
        Node ranges = listed(aggregation, place, source, conditions, labels, spec.keyed());
        return new BlankInGaps(ranges, new MultiBucket(aggregation.type(), Fields.NONE, spec.keyed(), List.of()));
    }

    private static Block block(BucketSpec.Range range) {
        if (range.mask() == null) {
            return new Block(
                    range.key(),
                    range.from() == null ? null : Addresses.parse(range.from().text()),
                    range.to() == null ? null : Addresses.parse(range.to().text()));
        }
        Test.Range covered = Addresses.range(range.mask());
        var first = (Value.Address) Objects.requireNonNull(covered.lower());
        var last = (Value.Address) Objects.requireNonNull(covered.upper());
        var after = new Value.Address(last.low() == -1 ? last.high() + 1 : last.high(), last.low() + 1);
        var zero = new Value.Address(0, 0);
        return new Block(
                range.key() == null ? range.mask() : range.key(),
                first.equals(zero) ? null : first,
                after.equals(zero) ? null : after);
    }

    private static Label label(Block block, boolean keyed) {
        String from = block.from() == null ? "*" : Addresses.print(block.from());
        String to = block.to() == null ? "*" : Addresses.print(block.to());
        return named(block.key() == null ? from + "-" + to : block.key(), keyed, json -> {
            if (block.from() != null) {
                json.writeStringField("from", from);
            }
            if (block.to() != null) {
                json.writeStringField("to", to);
            }
        });
    }
}
