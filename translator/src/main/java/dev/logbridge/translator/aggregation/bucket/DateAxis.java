package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.Bounds;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Rounding;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.plan.Sources;

/** The axis of a {@code date_histogram}. */
final class DateAxis implements Axis {
    private final Place place;
    private final Source source;
    private final Expression times;
    private final Rounding rounding;
    private final long offset;
    private final Bounds<Long> extended;
    private final Bounds<Long> hard;

    DateAxis(Aggregation aggregation, BucketSpec.DateHistogram spec, Place place) {
        this.place = place;
        source = Sources.resolve(spec.source(), Sources.Use.DATES, aggregation, place);
        times = Expressions.convert(source.values(), ValueType.LONG);
        rounding = new Rounding(spec.interval(), spec.source().zone());
        offset = spec.offset();
        extended = rounded(spec.layout().extended(), "extended_bounds");
        hard = rounded(spec.layout().hard(), "hard_bounds");
        Axis.requireInside(extended, hard);
    }

    /** Bounds are rounded without the offset. */
    private Bounds<Long> rounded(Bounds<Scalar> given, String name) {
        Bounds<Long> bounds = given.map(bound -> switch (bound) {
            case Scalar.Whole(long millis) -> millis;
            case Scalar.Fraction(double millis) -> (long) millis;
            default ->
                source.parse(bound, ValueType.LONG, place.targets().now()).asLong();
        });
        if (bounds.min() != null && bounds.max() != null && bounds.min() > bounds.max()) {
            throw RequestException.illegalArgument("[" + name + ".min][" + bounds.min() + "] cannot be greater than ["
                    + name + ".max][" + bounds.max() + "]");
        }
        return bounds.map(rounding::round);
    }

    @Override
    public Source source() {
        return source;
    }

    @Override
    public Expression keys(Scope scope) {
        if (source.isUnmapped()) {
            return times;
        }
        Expression keys = keys(new DateKeys(times, rounding, offset), scope);
        Bounds<Value> limits = hard.map(Value.Whole::new);
        return hard.isOpen() ? keys : Expressions.where(keys, new Test.Range(limits.min(), true, limits.max(), false));
    }

    /** Prefers forms that do not change as a dashboard's window moves, so that finished slices can be reused. */
    private Expression keys(DateKeys keys, Scope scope) {
        if (rounding.isUniform()) {
            return keys.slice(0);
        }
        Span stored = storedSpan();
        Span asked = isSingleValued() ? stored.within(scope.filter(), times) : stored;
        if (asked.isEmpty()) {
            return new Expression.Nothing(ValueType.LONG);
        }
        return keys.uniformOver(asked)
                .or(() -> keys.listed(stored, DateKeys.FEW_EDGES))
                .or(() -> keys.listed(asked, DateKeys.FEW_EDGES))
                .orElseGet(() -> {
                    Span measured = measure(scope);
                    return measured.isEmpty() ? new Expression.Nothing(ValueType.LONG) : keys.over(measured);
                });
    }

    private boolean isSingleValued() {
        return source.field() != null
                && times instanceof Expression.Field
                && !place.targets().isMultiValued(source.field());
    }

    private Span storedSpan() {
        if (!(times instanceof Expression.Field field && field.readAs() == FieldType.TIME)) {
            return Span.ALL;
        }
        return place.targets().namespaces().stream()
                .map(namespace -> place.targets()
                        .view()
                        .timeBounds(namespace, field.name())
                        .map(bounds -> new Span(bounds.earliest(), bounds.latest()))
                        .orElse(Span.ALL))
                .reduce(Span.NONE, Span::union);
    }

    private Span measure(Scope scope) {
        return place.execution().queryEach(scope, Span.calculations(times)).values().stream()
                .map(Span::of)
                .reduce(Span.NONE, Span::union);
    }

    @Override
    public Value next(Value key) {
        return new Value.Whole(rounding.next(key.asLong() - offset) + offset);
    }

    @Override
    public Bounds<Value> extent() {
        return extended.map(bound -> new Value.Whole(bound + offset));
    }

    @Override
    public boolean partitions(Filter filter) {
        return hard.isOpen()
                && isSingleValued()
                && !Span.ALL.within(filter, times).equals(Span.ALL);
    }
}
