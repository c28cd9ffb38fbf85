package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BucketFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Level;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.plan.Sources;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.mapping.Addresses;
import java.util.List;
import java.util.function.Function;

/** The aggregations whose buckets are simply the rows of one statement, in its order. */
final class SortedBuckets {
    private SortedBuckets() {}

    static Node rareTerms(Aggregation aggregation, BucketSpec.RareTerms spec, Place place) {
        Source source = Sources.resolve(spec.source(), Sources.Use.TERMS, aggregation, place);
        if (source.values().type() == ValueType.DOUBLE && !source.isUnmapped()) {
            throw RequestException.illegalArgument("RareTerms aggregation does not support floating point fields.");
        }
        Expression keys = TermFilters.apply(aggregation.name(), spec.filter(), source.values(), source, place);
        Filter rare = new Filter.Matches(Groups.countResult(), Expressions.between(0, spec.maxDocCount() + 1L));
        return node(
                new Shape(
                        source.isUnmapped() ? "sterms" : TermFilters.prefix(source) + "rareterms",
                        false,
                        rare,
                        Selection.UNLIMITED),
                keys,
                _ -> List.of(new SortKey(Groups.countResult(), false, false)),
                key -> Label.of(key, source),
                aggregation,
                place);
    }

    static Node geoGrid(Aggregation aggregation, BucketSpec.GeoGrid spec, Place place) {
        return node(
                new Shape(aggregation.type(), false, Filter.ALL, spec.size()),
                GeoCells.keys(aggregation, spec, place),
                key -> List.of(new SortKey(Groups.countResult(), true, false), new SortKey(key, true, false)),
                key -> Label.named(GeoCells.print(key, spec)),
                aggregation,
                place);
    }

    static Node ipPrefix(Aggregation aggregation, BucketSpec.IpPrefix spec, Place place) {
        Source source = Sources.resolve(spec.source(), Sources.Use.ADDRESSES, aggregation, place);
        int bits = spec.ipv6() ? spec.length() : 96 + spec.length();
        long mask = 0xffff_ffffL << (32 - spec.length()) & 0xffff_ffffL;
        Fields details = json -> {
            if (!spec.ipv6()) {
                json.writeStringField("netmask", Addresses.print(new Value.Address(0, 0xffffL << 32 | mask)));
            }
            json.writeBooleanField("is_ipv6", spec.ipv6());
            json.writeNumberField("prefix_length", spec.length());
        };
        return node(
                new Shape("ip_prefix", spec.keyed(), Groups.countAtLeast(spec.minDocCount()), Selection.UNLIMITED),
                Expressions.call(BucketFunction.NETWORK, ValueType.IP, source.values(), Expressions.of(bits)),
                _ -> List.of(),
                key -> {
                    String name = source.print(key) + (spec.appendLength() ? "/" + spec.length() : "");
                    return spec.keyed()
                            ? new Label(key, name, details)
                            : Label.named(name).with(details);
                },
                aggregation,
                place);
    }

    private record Shape(String type, boolean keyed, Filter having, int limit) {}

    private static Node node(
            Shape shape,
            Expression keys,
            Function<Expression, List<SortKey>> order,
            Function<Value, Label> labels,
            Aggregation aggregation,
            Place place) {
        Level children = place.children(aggregation);
        return (scope, _) -> {
            Scope grouped = scope.groupBy(keys);
            var selection = new Selection(
                    shape.having(),
                    order.apply(grouped.keys().getLast()),
                    scope.depth(),
                    shape.limit(),
                    place.execution().maxBuckets());
            Groups groups = Groups.load(place, children, grouped, selection);
            return parent -> new MultiBucket(
                    shape.type(),
                    Fields.NONE,
                    shape.keyed(),
                    groups.buckets(groups.within(parent), cell -> labels.apply(cell.key())));
        };
    }
}
