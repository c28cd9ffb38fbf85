package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.ValuesSource;
import dev.logbridge.dsl.query.GeoPoint;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.translator.aggregation.plan.Source.Kind;
import dev.logbridge.translator.index.FieldValues;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.ValueFormat;
import dev.logbridge.translator.script.ScriptCompiler;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Resolves the field, script, missing value and format that a request names into a {@link Source}. */
public final class Sources {
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** What an aggregation can read, and what it takes a script or an unmapped field to give. */
    public enum Use {
        NUMBERS(Kind.NUMBER, Kind.DATE, Kind.BOOLEAN),
        PLAIN_NUMBERS(Kind.NUMBER),
        DATES(Kind.DATE, Kind.NUMBER, Kind.BOOLEAN),
        TERMS(Kind.STRING, Kind.NUMBER, Kind.DATE, Kind.BOOLEAN, Kind.IP),
        ANYTHING(Kind.STRING, Kind.NUMBER, Kind.DATE, Kind.BOOLEAN, Kind.IP, Kind.POINT),
        STRINGS(Kind.STRING),
        ADDRESSES(Kind.IP),
        POINTS(Kind.POINT);

        private final Kind usual;
        private final Set<Kind> accepted;

        Use(Kind usual, Kind... others) {
            this.usual = usual;
            this.accepted = EnumSet.of(usual, others);
        }
    }

    private Sources() {}

    public static Source resolve(ValuesSource spec, Use use, Aggregation aggregation, Place place) {
        Targets targets = place.targets();
        Optional<FieldValues> mapped = Optional.ofNullable(spec.field())
                .flatMap(use.usual == Kind.STRING ? targets::groupingValues : targets::values);
        if (spec.script() != null
                || mapped.flatMap(values -> values.field().computed()).isPresent()) {
            place.execution().noteScript();
        }
        Source source = mapped.map(values -> ofField(spec, values)).orElseGet(() -> withoutField(spec, use, targets));
        if (!use.accepted.contains(source.kind())) {
            String what = mapped.map(values -> "Field [" + spec.field() + "] of type ["
                            + values.field().typeName() + "]")
                    .orElse("A value of type [" + source.kind().name().toLowerCase(Locale.ROOT) + "]");
            throw RequestException.illegalArgument(
                    what + " is not supported for aggregation [" + aggregation.type() + "]");
        }
        if (mapped.isPresent() && spec.script() != null) {
            source = transformed(source, spec.script(), targets);
        }
        return spec.missing() == null ? source : withMissing(source, spec.missing(), targets.now());
    }

    private static Source ofField(ValuesSource spec, FieldValues mapped) {
        FieldMapping field = mapped.field();
        Expression values = mapped.expression();
        Kind kind = switch (values.type()) {
            case STRING -> Kind.STRING;
            case BOOLEAN -> Kind.BOOLEAN;
            case IP -> Kind.IP;
            case LONG, DOUBLE ->
                switch (field.kind().family()) {
                    case DATE -> Kind.DATE;
                    case GEO_POINT -> Kind.POINT;
                    default -> Kind.NUMBER;
                };
        };
        if (kind == Kind.DATE) {
            DateFormat format = spec.format() == null ? field.dateFormat() : DateFormat.of(spec.format());
            if (field.kind() == FieldKind.DATE_NANOS) {
                values =
                        Expressions.call(BasicFunction.DIVIDE, ValueType.LONG, values, Expressions.of(NANOS_PER_MILLI));
            }
            return new Source(values, kind, ValueFormat.date(format, spec.zone(), false), spec.field());
        }
        ValueFormat format = mapped.format(spec.format(), spec.zone());
        if (spec.hint() == ValuesSource.Hint.STRING && kind != Kind.STRING && kind != Kind.IP) {
            return new Source(Expressions.convert(values, ValueType.STRING), Kind.STRING, ValueFormat.RAW, null);
        }
        if (kind == Kind.STRING && (spec.hint() == ValuesSource.Hint.LONG || spec.hint() == ValuesSource.Hint.DOUBLE)) {
            throw RequestException.illegalArgument(
                    "Expected numeric type on field [" + spec.field() + "], but got [" + field.typeName() + "]");
        }
        return new Source(values, kind, format, spec.field());
    }

    private static Source withoutField(ValuesSource spec, Use use, Targets targets) {
        Kind kind = switch (spec.hint()) {
            case null -> use.usual;
            case STRING -> Kind.STRING;
            case LONG, DOUBLE -> Kind.NUMBER;
            case DATE -> Kind.DATE;
            case IP -> Kind.IP;
            case BOOLEAN -> Kind.BOOLEAN;
            case GEO_POINT -> Kind.POINT;
        };
        ValueType type = switch (kind) {
            case STRING -> ValueType.STRING;
            case NUMBER -> spec.hint() == ValuesSource.Hint.LONG ? ValueType.LONG : ValueType.DOUBLE;
            case DATE, POINT -> ValueType.LONG;
            case BOOLEAN -> ValueType.BOOLEAN;
            case IP -> ValueType.IP;
        };
        ValueFormat format = ValueFormat.RAW;
        if (kind == Kind.DATE) {
            format = ValueFormat.date(
                    spec.format() == null ? DateFormat.DEFAULT : DateFormat.of(spec.format()), spec.zone(), false);
        } else if (kind == Kind.NUMBER && spec.format() != null) {
            format = ValueFormat.decimal(spec.format());
        }
        if (spec.field() != null || spec.script() == null) {
            return new Source(new Expression.Nothing(type), kind, format, null);
        }
        if (kind == Kind.POINT) {
            throw RequestException.unsupported("a [script] that gives points");
        }
        return new Source(ScriptCompiler.values(spec.script(), targets).as(type), kind, format, null);
    }

    /** A value script sees numbers as doubles, and gives doubles. */
    private static Source transformed(Source source, Script script, Targets targets) {
        if (source.kind() == Kind.POINT || source.kind() == Kind.IP) {
            throw RequestException.unsupported("a value [script] over points or addresses");
        }
        boolean text = source.kind() == Kind.STRING;
        Expression values = ScriptCompiler.values(
                        script, targets, text ? new Expression.Distinct(source.values()) : source.doubles())
                .as(text ? ValueType.STRING : ValueType.DOUBLE);
        return new Source(values, source.kind(), source.format(), null);
    }

    private static Source withMissing(Source source, Scalar missing, long now) {
        Expression values = source.values();
        Value fallback;
        if (source.kind() == Kind.POINT) {
            fallback =
                    new Value.Whole(GeoPoint.parse(missing.text()).normalized().encode());
        } else if (source.kind() == Kind.NUMBER) {
            double number = parseNumber(missing);
            boolean whole = number % 1 == 0 && (values.type() == ValueType.LONG || source.isUnmapped());
            // Through a double even for a long field, as in Elasticsearch.
            fallback = Expressions.number(number, whole ? ValueType.LONG : ValueType.DOUBLE);
            values = Expressions.convert(values, fallback.type());
        } else {
            fallback = source.parse(missing, values.type(), now);
        }
        var constant = new Expression.Constant(fallback);
        return new Source(
                source.isUnmapped() ? constant : new Expression.OrElse(values, constant),
                source.kind(),
                source.format(),
                null);
    }

    private static double parseNumber(Scalar given) {
        try {
            return Double.parseDouble(given.text());
        } catch (NumberFormatException _) {
            throw new RequestException(400, "number_format_exception", "For input string: \"" + given.text() + "\"");
        }
    }
}
