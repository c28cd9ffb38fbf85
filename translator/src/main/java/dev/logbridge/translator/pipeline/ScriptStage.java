package dev.logbridge.translator.pipeline;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.pipeline.Pipeline;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.translator.aggregation.result.Bucket;
import dev.logbridge.translator.aggregation.result.Metric;
import dev.logbridge.translator.script.ScriptInterpreter;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** {@code bucket_script} and {@code bucket_selector}. */
final class ScriptStage implements Stage {
    private final Pipeline.Scripted pipeline;
    private final ScriptInterpreter script;
    private final Numbers numbers;
    private final boolean isExpression;

    ScriptStage(Pipeline.Scripted pipeline) {
        this.pipeline = pipeline;
        this.isExpression = pipeline.script().language() == Script.Language.EXPRESSION;
        this.script = isExpression
                ? ScriptInterpreter.of(pipeline.script(), "_value")
                : ScriptInterpreter.of(pipeline.script());
        this.numbers = new Numbers(pipeline.format());
    }

    @Override
    public void run(List<Bucket> buckets, BiConsumer<Integer, Metric> results) {
        for (int i = 0; i < buckets.size(); i++) {
            Map<String, @Nullable Double> values = values(buckets.get(i));
            boolean skipped = pipeline.gaps() == Pipeline.GapPolicy.SKIP
                    && values.values().stream().anyMatch(value -> value == null || value.isNaN());
            Object result = skipped ? null : evaluate(values);
            if (result != null) {
                results.accept(i, numbers.simple(number(result)));
            }
        }
    }

    List<Bucket> select(List<Bucket> buckets) {
        return buckets.stream().filter(this::keeps).toList();
    }

    static double number(Object result) {
        if (result instanceof Number number) {
            return number.doubleValue();
        }
        throw wrongResult("a number");
    }

    private boolean keeps(Bucket bucket) {
        return switch (evaluate(values(bucket))) {
            case Boolean keep -> keep;
            case Double truth when isExpression -> truth == 1;
            case null, default -> throw wrongResult("a boolean");
        };
    }

    private @Nullable Object evaluate(Map<String, @Nullable Double> values) {
        // An expression reads `_value` as a variable, and Painless as a parameter.
        return script.run(Collections.singletonMap("_value", values.get("_value")), values);
    }

    private Map<String, @Nullable Double> values(Bucket bucket) {
        var values = new HashMap<String, @Nullable Double>();
        pipeline.variables()
                .forEach((name, path) -> values.put(name, BucketValues.read(bucket, path.steps(), pipeline.gaps())));
        return values;
    }

    private static RequestException wrongResult(String wanted) {
        return new RequestException(400, "script_exception", "runtime error")
                .causedBy(new RequestException(400, "class_cast_exception", "the script must return " + wanted));
    }
}
