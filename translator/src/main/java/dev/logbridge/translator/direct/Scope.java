package dev.logbridge.translator.direct;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.translator.index.FieldValues;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.query.QueryTranslator;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads the parts that all three queries share, against the namespaces of one request. */
record Scope(Targets targets) {
    /** The request's filter, and those of the aliases that it names. */
    Filter wholeFilter(JsonObject request) {
        return Filter.allOf(
                filter(request),
                targets.aliasFilter((json, indices) -> QueryTranslator.translate(QueryParser.parse(json), indices)));
    }

    /** A Lucene string, a Query DSL object, or a list of them that must all hold. */
    Filter filter(JsonObject owner) {
        return Filter.allOf(owner.get("filter").map(JsonValue::oneOrMany).orElse(List.of()).stream()
                .map(part -> part.isObject() ? QueryParser.parse(part) : QueryParser.fromUrl(part.text(), _ -> null))
                .map(query -> QueryTranslator.translate(query, targets))
                .toList());
    }

    Column values(JsonValue field) {
        return column(field, targets.values(field.text()));
    }

    /** A field of mixed types reads as strings. */
    Column keys(JsonValue field) {
        return column(field, targets.groupingValues(field.text()));
    }

    private Column column(JsonValue name, Optional<FieldValues> found) {
        FieldValues values = found.orElseThrow(() -> name.invalid("no namespace has the field [" + name.text() + "]"));
        if (values.field().kind().family() == FieldKind.Family.GEO_POINT) {
            throw name.invalid("[" + name.text() + "] holds points, which have no order and no sum");
        }
        boolean isTime = values.field().kind().family() == FieldKind.Family.DATE
                && values.expression().type() == ValueType.LONG;
        return new Column(name.text(), values.expression(), values.format(null, ZoneOffset.UTC), isTime);
    }

    Column numbers(JsonValue field) {
        Column column = values(field);
        if (!column.isNumeric()) {
            throw field.invalid("[" + column.name() + "] holds neither numbers nor dates");
        }
        return column;
    }

    Column bucket(JsonValue json) {
        JsonObject bucket = json.object();
        Column field = numbers(bucket.require("field"));
        JsonValue interval = bucket.require("interval");
        String name = bucket.text("as", field.name());
        bucket.finish();
        Expression slices = field.isTime() ? timeSlices(field, interval) : numberSlices(field.values(), interval);
        return new Column(name, slices, field.format(), field.isTime());
    }

    private Expression timeSlices(Column field, JsonValue interval) {
        Duration width = TimeValue.parse(interval.text(), interval.path());
        if (width.compareTo(Duration.ofMillis(1)) < 0 || width.toDays() > 36_500 || width.getNano() % 1_000_000 != 0) {
            throw interval.invalid("expected whole milliseconds, from 1ms to 36500d");
        }
        boolean nanos = targets.values(field.name()).orElseThrow().field().kind() == FieldKind.DATE_NANOS;
        return new Expression.Slice(
                field.values(), new Value.Whole(nanos ? width.toNanos() : width.toMillis()), new Value.Whole(0));
    }

    private static Expression numberSlices(Expression values, JsonValue interval) {
        double width = interval.number();
        if (!(width > 0) || Double.isInfinite(width)) {
            throw interval.invalid("expected a number above 0");
        }
        if (values.type() == ValueType.LONG && width == (long) width) {
            return new Expression.Slice(values, new Value.Whole((long) width), new Value.Whole(0));
        }
        Expression real = values.type() == ValueType.DOUBLE
                ? values
                : new Expression.Call(BasicFunction.TO_DOUBLE, List.of(values), ValueType.DOUBLE);
        return new Expression.Slice(real, new Value.Real(width), new Value.Real(0));
    }

    /** Names, each descending if it starts with a minus. What has no value comes last. */
    static List<SortKey> sort(JsonObject request, Function<JsonValue, Expression> resolver) {
        var keys = new ArrayList<SortKey>();
        for (JsonValue key : request.get("sort").map(JsonValue::oneOrMany).orElse(List.of())) {
            boolean descending = key.text().startsWith("-");
            var name = new JsonValue(TextNode.valueOf(key.text().substring(descending ? 1 : 0)), key.path());
            keys.add(new SortKey(resolver.apply(name), descending, false));
        }
        return keys;
    }

    static int count(JsonObject request, String key, int fallback, int most) {
        int count = request.intValue(key, fallback);
        if (request.get(key).isPresent() && (count < 0 || count > most)) {
            throw request.require(key).invalid("expected a number from 0 to " + most + " but found [" + count + "]");
        }
        return count;
    }
}
