package dev.logbridge.translator.pipeline;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.pipeline.Pipeline;
import dev.logbridge.dsl.pipeline.Summary;
import dev.logbridge.translator.aggregation.metric.Statistics;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Metric;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;

/** The sibling pipelines. They pass over gaps. */
final class Summaries {
    private final Numbers numbers;
    private final List<String> keys = new ArrayList<>();
    private final double[] values;

    private Summaries(Pipeline.Input input, List<Bucket> buckets) {
        this.numbers = new Numbers(input.format());
        List<String> steps = input.path().steps();
        DoubleStream.Builder present = DoubleStream.builder();
        for (Bucket bucket : buckets) {
            double value = BucketValues.orNaN(bucket, steps.subList(1, steps.size()), input.gaps());
            if (!Double.isNaN(value)) {
                keys.add(bucket.keyText());
                present.add(value);
            }
        }
        this.values = present.build().toArray();
    }

    static Metric of(Pipeline.Sibling pipeline, List<Bucket> buckets) {
        return new Summaries(pipeline.input(), buckets).summarise(pipeline.summary());
    }

    private Metric summarise(Summary summary) {
        double sum = DoubleStream.of(values).reduce(0, Double::sum);
        double min = DoubleStream.of(values).min().orElse(Double.POSITIVE_INFINITY);
        double max = DoubleStream.of(values).max().orElse(Double.NEGATIVE_INFINITY);
        return switch (summary) {
            case Summary.Simple.AVG -> numbers.simple(sum / values.length);
            case Summary.Simple.SUM -> numbers.simple(sum);
            case Summary.Simple.MIN -> extreme(min);
            case Summary.Simple.MAX -> extreme(max);
            case Summary.Simple.STATS ->
                Statistics.summary("stats_bucket", values.length, min, max, sum, 0, null, numbers.format());
            case Summary.ExtendedStats(double sigma) -> {
                double squares = DoubleStream.of(values).reduce(0, (total, value) -> total + value * value);
                yield Statistics.summary(
                        "extended_stats_bucket", values.length, min, max, sum, squares, sigma, numbers.format());
            }
            case Summary.Percentiles percentiles -> percentiles(percentiles);
        };
    }

    private Metric extreme(double extreme) {
        return new Numbers.Outcome("bucket_metric_value", Map.of("value", extreme), json -> {
            numbers.write(json, "value", extreme);
            json.writeArrayFieldStart("keys");
            for (int i = 0; i < values.length; i++) {
                if (values[i] == extreme) {
                    json.writeString(keys.get(i));
                }
            }
            json.writeEndArray();
        });
    }

    /** Each percentile is the nearest of the values, never a point between two. */
    private Metric percentiles(Summary.Percentiles request) {
        double[] sorted = DoubleStream.of(values).sorted().toArray();
        var byPercent = new LinkedHashMap<Double, Double>();
        var byProperty = new HashMap<String, Double>();
        for (double percent : request.percents()) {
            double value =
                    sorted.length == 0 ? Double.NaN : sorted[(int) Math.round(percent / 100 * (sorted.length - 1))];
            byPercent.put(percent, value);
            byProperty.put(Double.toString(percent), value);
            byProperty.put(Double.toString(percent).replaceFirst("\\.0$", ""), value);
        }
        return new Numbers.Outcome("percentiles_bucket", byProperty, json -> write(json, byPercent, request.keyed()));
    }

    private void write(JsonGenerator json, Map<Double, Double> byPercent, boolean keyed) throws IOException {
        json.writeFieldName("values");
        if (keyed) {
            json.writeStartObject();
            for (Map.Entry<Double, Double> entry : byPercent.entrySet()) {
                numbers.write(json, entry.getKey().toString(), entry.getValue());
            }
            json.writeEndObject();
            return;
        }
        json.writeStartArray();
        for (Map.Entry<Double, Double> entry : byPercent.entrySet()) {
            json.writeStartObject();
            json.writeNumberField("key", entry.getKey());
            numbers.write(json, "value", entry.getKey().toString(), entry.getValue());
            json.writeEndObject();
        }
        json.writeEndArray();
    }
}
