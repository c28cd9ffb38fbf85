package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.search.Sort;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GeoFunction;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.index.FieldValues;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.ValueFormat;
import dev.logbridge.translator.query.QueryTranslator;
import dev.logbridge.translator.script.ScriptCompiler;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Resolves a request's sorts against the mappings. */
public final class SortTranslator {
    private final Targets targets;
    private final Scores scores;

    private SortTranslator(Targets targets, Scores scores) {
        this.targets = targets;
        this.scores = scores;
    }

    public static SortPlan translate(List<Sort> sorts, Targets targets) {
        return translate(sorts, targets, Scores.EQUAL);
    }

    static SortPlan translate(List<Sort> sorts, Targets targets, Scores scores) {
        List<Sort> relevance = List.of(new Sort.ByScore(true));
        List<Sort> order = sorts.isEmpty() ? relevance : sorts;
        var translator = new SortTranslator(targets, scores);
        return new SortPlan(
                order.stream().map(translator::column).toList(),
                scores,
                order.equals(relevance),
                order.stream().anyMatch(Sort.ByScore.class::isInstance));
    }

    private SortColumn column(Sort sort) {
        return switch (sort) {
            case Sort.ByScore(boolean descending) ->
                new SortColumns("_score", descending, null).real(scores.expression(), true);
            case Sort.ByArrival(boolean descending, var _) ->
                new SortColumns("_doc", descending, null).whole(Expression.Property.SEQUENCE);
            case Sort.ByField byField -> byField(byField);
            case Sort.ByScript byScript -> byScript(byScript);
            case Sort.ByDistance byDistance -> byDistance(byDistance);
        };
    }

    private SortColumn byField(Sort.ByField sort) {
        if (sort.field().equals("_seq_no")) {
            throw RequestException.unsupported("sorting by [_seq_no]: sort by [_doc] for the order of arrival");
        }
        FieldValues found = resolve(sort);
        FieldMapping field = found.field();
        if (field.kind() == FieldKind.GEO_POINT) {
            throw RequestException.illegalArgument(
                    "can't sort on geo_point field without using specific sorting feature, like geo_distance");
        }
        if (sort.nested() != null && sort.mode() == Sort.Mode.MEDIAN) {
            throw RequestException.illegalArgument("Unsupported sort mode: MEDIAN");
        }
        Expression values = inElements(sort.nested(), numeric(sort, found));
        Expression value = single(values, sort.mode(), sort.descending(), sort.nested() == null);
        var columns = new SortColumns(sort.field(), sort.descending(), sort.missing());
        boolean isTime = field.kind().family() == FieldKind.Family.DATE && value.type() == ValueType.LONG;
        if (isTime) {
            ValueFormat format = timeFormat(sort, field);
            return columns.time(value, format, sort.format() == null ? null : format, targets.now());
        }
        if (sort.format() != null) {
            throw RequestException.illegalArgument(
                    "Field [" + sort.field() + "] of type [" + field.typeName() + "] does not support a sort format");
        }
        return switch (value.type()) {
            case LONG, BOOLEAN -> columns.wholeOrMissing(value);
            case DOUBLE -> columns.real(value, sort.numericType() == null && isSinglePrecision(sort.field(), field));
            case STRING -> columns.text(value);
            case IP -> columns.address(value);
        };
    }

    private FieldValues resolve(Sort.ByField sort) {
        String unmappedType = sort.unmappedType();
        if (unmappedType == null
                && targets.scopes().stream()
                        .anyMatch(scope -> scope.field(sort.field()).isEmpty())) {
            throw shardError("No mapping found for [" + sort.field() + "] in order to sort on");
        }
        return targets.values(sort.field()).orElseGet(() -> {
            FieldMapping assumed = FieldMapping.ofType(sort.field(), unmappedType == null ? "keyword" : unmappedType);
            return new FieldValues(
                    assumed, new Expression.Nothing(assumed.kind().storedAs().valueType()));
        });
    }

    /** The values as the numbers that {@code numeric_type} asks for. Booleans always sort as 0 and 1. */
    private Expression numeric(Sort.ByField sort, FieldValues found) {
        Expression values = found.expression();
        Sort.NumericType wanted = sort.numericType();
        if (wanted == null) {
            return values.type() == ValueType.BOOLEAN ? convert(values, ValueType.LONG) : values;
        }
        if (values.type() == ValueType.STRING || values.type() == ValueType.IP) {
            throw shardError("[numeric_type] option cannot be set on a non-numeric field, got "
                    + found.field().typeName());
        }
        return switch (wanted) {
            case LONG -> convert(values, ValueType.LONG);
            case DOUBLE -> convert(values, ValueType.DOUBLE);
            case DATE -> targets.expression(scope -> times(scope, sort.field(), FieldType.TIME));
            case DATE_NANOS -> targets.expression(scope -> times(scope, sort.field(), FieldType.TIME_NANOS));
        };
    }

    private static Expression times(FieldScope scope, String name, FieldType resolution) {
        Expression values = scope.field(name).map(scope::values).orElse(new Expression.Nothing(ValueType.LONG));
        return values instanceof Expression.Field(String stored, FieldType type)
                        && (type == FieldType.TIME || type == FieldType.TIME_NANOS)
                ? new Expression.Field(stored, resolution)
                : convert(values, ValueType.LONG);
    }

    private static ValueFormat timeFormat(Sort.ByField sort, FieldMapping field) {
        boolean nanos = sort.numericType() == Sort.NumericType.DATE_NANOS
                || (sort.numericType() != Sort.NumericType.DATE && field.kind() == FieldKind.DATE_NANOS);
        String pattern = sort.format();
        return ValueFormat.date(pattern == null ? field.dateFormat() : DateFormat.of(pattern), ZoneOffset.UTC, nanos);
    }

    private boolean isSinglePrecision(String name, FieldMapping assumed) {
        return targets.scopes().stream()
                .map(scope -> scope.field(name).orElse(assumed).kind())
                .allMatch(kind -> kind == FieldKind.FLOAT || kind == FieldKind.HALF_FLOAT);
    }

    private SortColumn byScript(Sort.ByScript sort) {
        boolean number = sort.type() == Sort.ScriptType.NUMBER;
        Expression values =
                ScriptCompiler.values(sort.script(), targets).as(number ? ValueType.DOUBLE : ValueType.STRING);
        Expression value = single(inElements(sort.nested(), values), sort.mode(), sort.descending(), false);
        var columns = new SortColumns("_script", sort.descending(), null);
        return number ? columns.real(value, false) : columns.text(value);
    }

    private SortColumn byDistance(Sort.ByDistance sort) {
        Expression points = targets.expression(scope -> points(scope, sort));
        boolean onSphere = sort.distanceType() == Sort.DistanceType.ARC || isNearestFirst(sort);
        GeoFunction function = onSphere ? GeoFunction.ARC_DISTANCE : GeoFunction.PLANE_DISTANCE;
        var distances = new ArrayList<Expression>();
        for (GeoPoint origin : sort.origins()) {
            var meters = new Expression.Call(
                    function, List.of(points, real(origin.lat()), real(origin.lon())), ValueType.DOUBLE);
            distances.add(new Expression.Call(
                    BasicFunction.DIVIDE, List.of(meters, real(sort.metersPerUnit())), ValueType.DOUBLE));
        }
        Expression values = distances.size() == 1 ? distances.getFirst() : new Expression.Union(distances);
        Expression value = single(inElements(sort.nested(), values), sort.mode(), sort.descending(), false);
        // A log with no point is infinitely far away, in either direction.
        Expression orFarAway = new Expression.OrElse(value, real(Double.POSITIVE_INFINITY));
        return new SortColumns(sort.field(), sort.descending(), null).real(orFarAway, false);
    }

    /** Elasticsearch hands this common form to Lucene, which knows only arcs. */
    private static boolean isNearestFirst(Sort.ByDistance sort) {
        return sort.origins().size() == 1
                && !sort.descending()
                && sort.metersPerUnit() == 1
                && sort.nested() == null
                && (sort.mode() == null || sort.mode() == Sort.Mode.MIN);
    }

    private static Expression points(FieldScope scope, Sort.ByDistance sort) {
        Optional<FieldMapping> field = scope.field(sort.field());
        if (field.isEmpty() && !sort.ignoreUnmapped()) {
            throw RequestException.illegalArgument(
                    "failed to find mapper for [" + sort.field() + "] for geo distance based sort");
        }
        if (field.isPresent() && field.get().kind() != FieldKind.GEO_POINT) {
            throw RequestException.illegalArgument(
                    "unable to sort by distance: [" + sort.field() + "] is not a geo_point");
        }
        return field.map(scope::values).orElse(new Expression.Nothing(ValueType.LONG));
    }

    private Expression inElements(Sort.@Nullable Nested nested, Expression values) {
        if (nested == null || values instanceof Expression.Nothing) {
            return values;
        }
        if (targets.scopes().stream().noneMatch(scope -> scope.mapping().isNested(nested.path()))) {
            throw shardError("[nested] failed to find nested object under path [" + nested.path() + "]");
        }
        Filter filter = QueryTranslator.translateNested(nested.filter(), targets, nested.path());
        return new Expression.InElements(nested.path(), filter, inElements(nested.inner(), values));
    }

    private Expression single(Expression values, Sort.@Nullable Mode requested, boolean descending, boolean atRoot) {
        Sort.Mode mode = requested != null ? requested : descending ? Sort.Mode.MAX : Sort.Mode.MIN;
        boolean isNumber = values.type() == ValueType.LONG || values.type() == ValueType.DOUBLE;
        if (!isNumber && mode != Sort.Mode.MIN && mode != Sort.Mode.MAX) {
            throw shardError("we only support AVG, MEDIAN and SUM on number based fields");
        }
        if (atRoot && isSingleValued(values)) {
            return values;
        }
        Expression reduced = new Expression.Reduce(
                switch (mode) {
                    case MIN -> Expression.Reduction.MIN;
                    case MAX -> Expression.Reduction.MAX;
                    case SUM -> Expression.Reduction.SUM;
                    case AVG -> Expression.Reduction.AVERAGE;
                    case MEDIAN -> Expression.Reduction.MEDIAN;
                },
                values);
        return reduced.type() == values.type() ? reduced : roundHalfUp(reduced);
    }

    private boolean isSingleValued(Expression values) {
        return switch (values) {
            case Expression.Field(String name, var _) ->
                targets.namespaces().stream()
                        .noneMatch(namespace -> targets.view().isMultiValued(namespace, name));
            case Expression.Property _, Expression.Constant _, Expression.Nothing _ -> true;
            default -> false;
        };
    }

    private static Expression roundHalfUp(Expression real) {
        var raised = new Expression.Call(BasicFunction.ADD, List.of(real, real(0.5)), ValueType.DOUBLE);
        return convert(new Expression.Call(BasicFunction.FLOOR, List.of(raised), ValueType.DOUBLE), ValueType.LONG);
    }

    private static Expression convert(Expression values, ValueType type) {
        if (values.type() == type) {
            return values;
        }
        return values instanceof Expression.Nothing
                ? new Expression.Nothing(type)
                : new Expression.Call(
                        type == ValueType.LONG ? BasicFunction.TO_LONG : BasicFunction.TO_DOUBLE,
                        List.of(values),
                        type);
    }

    private static Expression real(double value) {
        return new Expression.Constant(new Value.Real(value));
    }

    private static RequestException shardError(String reason) {
        return new RequestException(400, "query_shard_exception", reason);
    }
}
