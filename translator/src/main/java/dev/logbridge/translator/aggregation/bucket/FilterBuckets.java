package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.plan.Sources;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.aggregation.result.SingleBucket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** The aggregations whose buckets are queries. */
final class FilterBuckets {
    private FilterBuckets() {}

    static Node single(Aggregation aggregation, Filter condition, Place place) {
        return new FixedBuckets(
                aggregation,
                place,
                List.of(condition),
                (counts, children) -> new SingleBucket(aggregation.type(), Fields.NONE, counts[0], children.apply(0)));
    }

    static Node missing(Aggregation aggregation, BucketSpec.Missing spec, Place place) {
        Source source = Sources.resolve(spec.source(), Sources.Use.ANYTHING, aggregation, place);
        return single(aggregation, Filter.not(Expressions.matches(source.values(), Test.ANY)), place);
    }

    static Node filters(Aggregation aggregation, BucketSpec.Filters spec, Place place) {
        var conditions = new ArrayList<Filter>();
        var names = new ArrayList<String>();
        for (BucketSpec.NamedQuery filter : spec.filters()) {
            conditions.add(place.filter(filter.query()));
            names.add(filter.name());
        }
        if (spec.otherKey() != null) {
            conditions.add(Filter.not(Filter.anyOf(conditions)));
            names.add(spec.otherKey());
        }
        List<Label> labels = names.stream()
                .map(name -> spec.named() && !spec.keyed()
                        ? Label.named(name)
                        : new Label(new Value.Text(name), name, Fields.NONE))
                .toList();
        return FixedBuckets.listed(aggregation, place, conditions, labels, spec.keyed());
    }

    static Node adjacencyMatrix(Aggregation aggregation, BucketSpec.AdjacencyMatrix spec, Place place) {
        List<BucketSpec.NamedQuery> queries = spec.filters();
        List<Filter> filters =
                queries.stream().map(each -> place.filter(each.query())).toList();
        var byName = new TreeMap<String, Filter>();
        for (int i = 0; i < queries.size(); i++) {
            String name = queries.get(i).name();
            byName.put(name, filters.get(i));
            for (int j = i + 1; j < queries.size(); j++) {
                byName.put(
                        name + spec.separator() + queries.get(j).name(), Filter.allOf(filters.get(i), filters.get(j)));
            }
        }
        List<String> names = List.copyOf(byName.keySet());
        return new FixedBuckets(aggregation, place, List.copyOf(byName.values()), (counts, children) -> {
            place.execution()
                    .reserveBuckets(
                            Arrays.stream(counts).filter(count -> count > 0).count());
            List<Bucket> buckets = IntStream.range(0, counts.length)
                    .filter(i -> counts[i] > 0)
                    .mapToObj(i -> Label.named(names.get(i)).bucket(counts[i], children.apply(i)))
                    .toList();
            return new MultiBucket(aggregation.type(), Fields.NONE, false, buckets);
        });
    }
}
