package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.Bounds;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.plan.Sources;

/** The axis of a {@code histogram}. Keys are worked out in doubles, step for step as Elasticsearch does. */
final class NumberAxis implements Axis {
    private final BucketSpec.Histogram spec;
    private final Source source;

    NumberAxis(Aggregation aggregation, BucketSpec.Histogram spec, Place place) {
        this.spec = spec;
        source = Sources.resolve(spec.source(), Sources.Use.NUMBERS, aggregation, place);
        Axis.requireInside(spec.layout().extended(), spec.layout().hard());
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public Expression keys(Scope scope) {
        if (source.isUnmapped()) {
            return source.doubles();
        }
        var keys =
                new Expression.Slice(source.doubles(), new Value.Real(spec.interval()), new Value.Real(spec.offset()));
        Bounds<Double> hard = spec.layout().hard();
        if (hard.isOpen()) {
            return keys;
        }
        // Hard bounds are compared with the key before the offset is added.
        Value first = hard.min() == null ? null : key(-lastStepWithin(-hard.min()));
        Value last = hard.max() == null ? null : key(lastStepWithin(hard.max()));
        return new Expression.Where(keys, new Test.Range(first, true, last, true));
    }

    private double lastStepWithin(double bound) {
        double step = Math.floor(bound / spec.interval()) + 1;
        for (int tries = 0; tries < 2 && step * spec.interval() > bound; tries++) {
            step--;
        }
        return step;
    }

    @Override
    public Value next(Value key) {
        return round(key.asDouble() + spec.interval() + spec.interval() / 2);
    }

    @Override
    public Bounds<Value> extent() {
        Bounds<Double> extended = spec.layout().extended();
        return new Bounds<>(
                extended.min() == null ? null : round(extended.min()),
                extended.max() == null ? null : new Value.Real(extended.max() + 0.0));
    }

    private Value round(double number) {
        return key(Math.floor((number - spec.offset()) / spec.interval()));
    }

    private Value key(double step) {
        return new Value.Real(step * spec.interval() + spec.offset());
    }
}
