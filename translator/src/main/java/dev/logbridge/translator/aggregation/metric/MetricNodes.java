package dev.logbridge.translator.aggregation.metric;

import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.MetricSpec;
import dev.logbridge.dsl.aggregation.ValuesSource;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.plan.Sources;
import dev.logbridge.translator.aggregation.plan.Sources.Use;
import java.util.function.BiFunction;

/** Chooses the node for each metric aggregation. */
public final class MetricNodes {
    private MetricNodes() {}

    public static Node plan(Aggregation aggregation, MetricSpec spec, Place place) {
        BiFunction<ValuesSource, Use, Source> read = (source, use) -> Sources.resolve(source, use, aggregation, place);
        return switch (spec) {
            case MetricSpec.Single(MetricSpec.Statistic statistic, ValuesSource source) ->
                statistic == MetricSpec.Statistic.VALUE_COUNT
                        ? Counts.values(read.apply(source, Use.ANYTHING), source.script() != null, place)
                        : Statistics.single(statistic, read.apply(source, Use.NUMBERS), place);
            case MetricSpec.Stats stats -> Statistics.stats(read.apply(stats.source(), Use.NUMBERS), place);
            case MetricSpec.ExtendedStats stats ->
                Statistics.extendedStats(read.apply(stats.source(), Use.NUMBERS), stats.sigma(), place);
            case MetricSpec.WeightedAverage average ->
                Statistics.weightedAverage(
                        read.apply(average.value(), Use.NUMBERS),
                        read.apply(average.weight(), Use.NUMBERS),
                        average.format());
            case MetricSpec.Cardinality cardinality ->
                Counts.distinct(
                        read.apply(cardinality.source(), Use.ANYTHING), cardinality.precisionThreshold(), place);
            case MetricSpec.Percentiles percentiles ->
                Distributions.percentiles(
                        read.apply(percentiles.source(), Use.NUMBERS), percentiles, place.execution());
            case MetricSpec.Boxplot boxplot -> Distributions.boxplot(read.apply(boxplot.source(), Use.PLAIN_NUMBERS));
            case MetricSpec.MedianAbsoluteDeviation deviation ->
                new MedianDeviationNode(read.apply(deviation.source(), Use.PLAIN_NUMBERS), place.execution());
            case MetricSpec.StringStats stats ->
                new StringStatsNode(read.apply(stats.source(), Use.STRINGS), stats.showDistribution(), place);
            case MetricSpec.Rate rate ->
                Rates.plan(rate, rate.source() == null ? null : read.apply(rate.source(), Use.NUMBERS), place);
            case MetricSpec.GeoBounds bounds ->
                GeoMetrics.bounds(read.apply(bounds.source(), Use.POINTS), bounds.wrapLongitude());
            case MetricSpec.GeoCentroid centroid ->
                GeoMetrics.centroid(read.apply(centroid.source(), Use.POINTS), place);
            case MetricSpec.TopHits hits -> new TopHitsNode(hits, place);
            case MetricSpec.TopMetrics metrics ->
                new TopMetricsNode(
                        metrics,
                        metrics.metrics().stream()
                                .map(each -> read.apply(each, Use.TERMS))
                                .toList(),
                        place);
        };
    }
}
