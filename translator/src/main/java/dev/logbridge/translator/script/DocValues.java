package dev.logbridge.translator.script;

import static dev.logbridge.translator.script.Expressions.constant;
import static dev.logbridge.translator.script.Expressions.present;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GeoFunction;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.translator.index.FieldValues;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.script.Symbol.Column;
import dev.logbridge.translator.script.Symbol.Computed;
import dev.logbridge.translator.script.Symbol.Known;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What {@code doc[...]} gives: a field's values in ascending order, with repeated strings counted once. */
final class DocValues {
    private static final String NO_VALUE = "A document doesn't have a value for a field! "
            + "Use doc[<field>].size()==0 to check if a document is missing a field!";

    private final Function<String, Targets> targetsWithField;

    /** @param targetsWithField gives targets in which a field is ready, as runtime fields are compiled on demand */
    DocValues(Function<String, Targets> targetsWithField) {
        this.targetsWithField = targetsWithField;
    }

    Symbol column(Symbol key) {
        String name = fieldName(key);
        Targets targets = targetsWithField.apply(name);
        try {
            return targets.values(name)
                    .<Symbol>map(Column::new)
                    .orElseGet(() -> new Symbol.Failure("No field found for [" + name + "] in mapping"));
        } catch (RequestException e) {
            return new Symbol.Failure(e.reason());
        }
    }

    Symbol onDocument(String name, List<Symbol> arguments) {
        return switch (name + "/" + arguments.size()) {
            case "get/1" -> column(arguments.getFirst());
            case "containsKey/1" -> {
                String field = fieldName(arguments.getFirst());
                yield Symbol.truth(targetsWithField
                        .apply(field)
                        .filter(scope -> scope.field(field).isPresent() ? Filter.ALL : Filter.NONE));
            }
            default -> throw Fault.unsupportedMethod(name, arguments.size());
        };
    }

    /** @param facts what holds for every log that comes this way */
    static Symbol onColumn(Column column, String name, List<Symbol> arguments, Filter facts) {
        FieldValues field = column.field();
        return switch (name + "/" + arguments.size()) {
            case "getValue/0" -> first(field, facts);
            case "get/1" -> nth(field, arguments.getFirst(), facts);
            case "size/0", "getLength/0" -> new Computed(Kind.INT, Expressions.count(listed(field)));
            case "isEmpty/0" -> Symbol.truth(Filter.not(present(field.expression())));
            case "contains/1" ->
                Symbol.truth(CompiledMethods.strictlyEqual(element(field, field.expression()), arguments.getFirst()));
            case "asNumber/0" ->
                first(field, facts) instanceof Symbol.Moment moment
                        ? new Computed(Kind.LONG, CompiledTime.millis(moment))
                        : first(field, facts);
            default -> onPoint(first(field, facts), name, arguments);
        };
    }

    static Symbol onPoint(Symbol target, String name, List<Symbol> arguments) {
        if (!(target instanceof Symbol.Point(Expression point))) {
            throw Fault.unsupportedMethod(name, arguments.size());
        }
        GeoFunction function = switch (name + "/" + arguments.size()) {
            case "getLat/0" -> GeoFunction.LATITUDE;
            case "getLon/0" -> GeoFunction.LONGITUDE;
            case "arcDistance/2" -> GeoFunction.ARC_DISTANCE;
            case "planeDistance/2" -> GeoFunction.PLANE_DISTANCE;
            default -> throw Fault.unsupportedMethod(name, arguments.size());
        };
        var inputs = new ArrayList<>(List.of(point));
        arguments.forEach(argument -> inputs.add(Conversions.argument(Kind.DOUBLE, argument)));
        return new Computed(Kind.DOUBLE, Expressions.certain(new Expression.Call(function, inputs, ValueType.DOUBLE)));
    }

    static Expression listed(FieldValues field) {
        ValueType type = field.expression().type();
        return type == ValueType.STRING || type == ValueType.IP
                ? new Expression.Distinct(field.expression())
                : field.expression();
    }

    /** The symbol for some of a field's values. */
    static Symbol element(FieldValues field, Expression value) {
        FieldKind kind = field.field().kind();
        return switch (value.type()) {
            case STRING -> new Computed(Kind.STRING, value);
            case IP -> new Computed(Kind.STRING, Expressions.text(ScriptFunction.TO_TEXT, value));
            case BOOLEAN -> new Symbol.Truth(Expressions.isTrue(value));
            case DOUBLE -> new Computed(Kind.DOUBLE, value);
            case LONG ->
                switch (kind.family()) {
                    case DATE -> new Symbol.Moment(value, kind == FieldKind.DATE_NANOS, ZoneOffset.UTC, true);
                    case GEO_POINT -> new Symbol.Point(value);
                    default -> new Computed(Kind.LONG, value);
                };
        };
    }

    private static Symbol first(FieldValues field, Filter facts) {
        Expression least = new Expression.Reduce(Expression.Reduction.MIN, field.expression());
        Filter present = present(field.expression());
        boolean guarded =
                facts instanceof Filter.AllOf(List<Filter> each) ? each.contains(present) : facts.equals(present);
        return element(field, guarded ? Expressions.certain(least) : new Expression.Required(least, NO_VALUE));
    }

    private static Symbol nth(FieldValues field, Symbol index, Filter facts) {
        if (index.equals(new Known(0))) {
            return first(field, facts);
        }
        Expression values = listed(field);
        Expression position = index instanceof Known(Integer fromEnd) && fromEnd < 0
                ? Expressions.whole(BasicFunction.ADD, Expressions.count(values), constant(fromEnd))
                : Conversions.argument(Kind.INT, index);
        return element(
                field,
                new Expression.Required(new Expression.Nth(values, position), "a field has no value at an index"));
    }

    private static String fieldName(Symbol key) {
        return Folding.constant(String.class, key, "a field name");
    }
}
