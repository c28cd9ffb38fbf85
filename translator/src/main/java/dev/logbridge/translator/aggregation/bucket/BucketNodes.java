package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;

/** Chooses the node for each bucket aggregation. */
public final class BucketNodes {
    private BucketNodes() {}

    public static Node plan(Aggregation aggregation, BucketSpec spec, Place place) {
        return switch (spec) {
            case BucketSpec.Terms terms -> new TermsNode(aggregation, terms, place);
            case BucketSpec.RareTerms rare -> SortedBuckets.rareTerms(aggregation, rare, place);
            case BucketSpec.SignificantTerms terms -> new SignificantTermsNode(aggregation, terms, place);
            case BucketSpec.Histogram histogram ->
                new HistogramNode(
                        aggregation, histogram.layout(), new NumberAxis(aggregation, histogram, place), place);
            case BucketSpec.DateHistogram histogram ->
                new HistogramNode(aggregation, histogram.layout(), new DateAxis(aggregation, histogram, place), place);
            case BucketSpec.AutoDateHistogram histogram -> new AutoDateHistogramNode(aggregation, histogram, place);
            case BucketSpec.Ranges ranges -> RangeBuckets.numbers(aggregation, ranges, place);
            case BucketSpec.IpRanges ranges -> RangeBuckets.addresses(aggregation, ranges, place);
            case BucketSpec.GeoDistance distance -> RangeBuckets.distances(aggregation, distance, place);
            case BucketSpec.IpPrefix prefix -> SortedBuckets.ipPrefix(aggregation, prefix, place);
            case BucketSpec.GeoGrid grid -> SortedBuckets.geoGrid(aggregation, grid, place);
            case BucketSpec.Composite composite -> new CompositeNode(aggregation, composite, place);
            case BucketSpec.Filters filters -> FilterBuckets.filters(aggregation, filters, place);
            case BucketSpec.AdjacencyMatrix matrix -> FilterBuckets.adjacencyMatrix(aggregation, matrix, place);
            case BucketSpec.Filtered filtered ->
                FilterBuckets.single(aggregation, place.filter(filtered.query()), place);
            case BucketSpec.Missing missing -> FilterBuckets.missing(aggregation, missing, place);
            case BucketSpec.Global _ -> RescopedBucket.global(aggregation, place);
            case BucketSpec.Nested nested -> RescopedBucket.nested(aggregation, nested.path(), place);
            case BucketSpec.ReverseNested reverse -> RescopedBucket.reverseNested(aggregation, reverse.path(), place);
            case BucketSpec.Sampler sampler -> RescopedBucket.sampler(aggregation, sampler, place);
            case BucketSpec.RandomSampler sampler -> RescopedBucket.randomSampler(aggregation, sampler, place);
        };
    }
}
