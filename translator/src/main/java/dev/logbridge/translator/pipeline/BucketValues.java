package dev.logbridge.translator.pipeline;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.pipeline.Pipeline.GapPolicy;
import dev.logbridge.platform.Value;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Metric;
import dev.logbridge.translator.aggregation.result.MultiBucket;
import dev.logbridge.translator.aggregation.result.Results;
import dev.logbridge.translator.aggregation.result.SingleBucket;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Follows a {@code buckets_path}. */
final class BucketValues {
    private static final List<String> COUNT = List.of("_count");

    /** How Elasticsearch's errors name these kinds. */
    private static final Map<String, String> TERMS_CLASSES =
            Map.of("lterms", "LongTerms", "dterms", "DoubleTerms", "sterms", "StringTerms");

    private BucketValues() {}

    /**
     * Null if the path leads nowhere, as to the derivative of a first bucket. A bucket with no logs, or a value that is
     * not finite, is a gap: NaN or 0, by the policy.
     */
    static @Nullable Double read(Bucket bucket, List<String> steps, GapPolicy gaps) {
        Double value = inBucket(bucket, steps);
        if (value == null || (Double.isFinite(value) && (bucket.docCount() > 0 || steps.equals(COUNT)))) {
            return value;
        }
        return gaps == GapPolicy.INSERT_ZEROS ? 0 : Double.NaN;
    }

    static double orNaN(Bucket bucket, List<String> steps, GapPolicy gaps) {
        Double value = read(bucket, steps, gaps);
        return value == null ? Double.NaN : value;
    }

    static @Nullable Double inBucket(Bucket bucket, List<String> steps) {
        if (steps.equals(List.of("_key"))) {
            if (bucket.key() instanceof Value.Whole || bucket.key() instanceof Value.Real) {
                return bucket.key().asDouble();
            }
            throw notANumber("String", "_key");
        }
        return inResults(bucket.docCount(), bucket.children(), steps);
    }

    private static @Nullable Double inResults(long docCount, Results results, List<String> steps) {
        if (steps.isEmpty()) {
            throw notANumber("Bucket", "");
        }
        if (steps.equals(COUNT)) {
            return (double) docCount;
        }
        List<String> rest = steps.subList(1, steps.size());
        return switch (results.get(steps.getFirst()).orElse(null)) {
            case null -> null;
            case Metric metric ->
                rest.isEmpty() ? onlyValue(metric, steps.getFirst()) : metric.value(String.join(".", rest));
            case SingleBucket single -> inResults(single.docCount(), single.children(), rest);
            case MultiBucket many -> inMany(many, steps.getFirst(), rest);
        };
    }

    private static @Nullable Double inMany(MultiBucket many, String name, List<String> steps) {
        if (steps.equals(List.of("_bucket_count"))) {
            return (double) many.buckets().size();
        }
        if (steps.isEmpty() || !steps.getFirst().matches("(?s)'.*'")) {
            throw notANumber(steps.isEmpty() ? TERMS_CLASSES.getOrDefault(many.type(), many.type()) : "Object[]", name);
        }
        String key = steps.getFirst().substring(1, steps.getFirst().length() - 1);
        for (Bucket bucket : many.buckets()) {
            if (bucket.keyText().equals(key)) {
                return inBucket(bucket, steps.subList(1, steps.size()));
            }
        }
        return null;
    }

    private static double onlyValue(Metric metric, String name) {
        try {
            return metric.value(null);
        } catch (RequestException e) {
            throw wrongTarget("but [" + name + "] contains multiple values. Please specify which to use.")
                    .causedBy(e);
        }
    }

    private static RequestException notANumber(String found, String name) {
        return wrongTarget("got: [" + found + "] at aggregation [" + name + "]");
    }

    private static RequestException wrongTarget(String problem) {
        return RequestException.illegalArgument("buckets_path must reference either a number value or a single value "
                + "numeric metric aggregation, " + problem);
    }
}
