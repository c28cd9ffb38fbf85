package dev.logbridge.translator.script;

import static dev.logbridge.translator.script.Expressions.constant;
import static dev.logbridge.translator.script.Expressions.holds;
import static dev.logbridge.translator.script.Expressions.whole;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.script.Symbol.Computed;
import dev.logbridge.translator.script.Symbol.Known;
import dev.logbridge.translator.script.Symbol.Moment;
import dev.logbridge.translator.script.Symbol.Named;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The methods of times that differ from log to log. Zones follow the JDK's rules, not ClickHouse's. */
final class CompiledTime {
    private static final long MILLIS_PER_DAY = 86_400_000;
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** A zone's changes of offset are listed up to here. */
    private static final Instant HORIZON = Instant.parse("2100-01-01T00:00:00Z");

    private CompiledTime() {}

    static @Nullable Symbol call(Symbol target, String name, List<Symbol> arguments) {
        Optional<Arguments> known = Folding.known(arguments);
        if (target instanceof Known(Temporal time) && known.isPresent()) {
            return Folding.fold(() -> TimeMethods.call(time, name, known.get()));
        }
        Moment moment = moment(target);
        ChronoField field = TimeMethods.GETTERS.get(name);
        if (field != null && arguments.isEmpty()) {
            return new Computed(Kind.INT, field(moment, field));
        }
        Optional<TimeMethods.Shift> shift = TimeMethods.Shift.named(name);
        if (shift.isPresent() && arguments.size() == 1) {
            return shift(moment, shift.get(), arguments.getFirst());
        }
        return switch (name + "/" + arguments.size()) {
            case "toInstant/0" -> new Moment(moment.ticks(), moment.nanos(), null, false);
            case "toEpochMilli/0", "getMillis/0" -> new Computed(Kind.LONG, millis(moment));
            case "toEpochSecond/0", "getEpochSecond/0" -> new Computed(Kind.LONG, floorDivide(millis(moment), 1000));
            case "atZone/1", "withZoneSameInstant/1" ->
                new Moment(
                        moment.ticks(),
                        moment.nanos(),
                        Folding.constant(ZoneId.class, arguments.getFirst(), "a time zone"),
                        false);
            case "isBefore/1" -> compare(BasicFunction.LESS, moment, moment(arguments.getFirst()));
            case "isAfter/1" -> compare(BasicFunction.LESS, moment(arguments.getFirst()), moment);
            case "isEqual/1" -> compare(BasicFunction.EQUAL, moment, moment(arguments.getFirst()));
            case "getDayOfWeek/0" ->
                moment.fromField() ? new Computed(Kind.INT, weekday(moment).number()) : weekday(moment);
            case "getDayOfWeekEnum/0" -> weekday(moment);
            case "getMonth/0" -> month(moment);
            case "getWeekOfWeekyear/0" -> new Computed(Kind.INT, whole(ScriptFunction.WEEK_OF_YEAR, days(moment)));
            case "get/1", "getLong/1" ->
                new Computed(
                        name.equals("get") ? Kind.INT : Kind.LONG,
                        field(moment, Folding.constant(ChronoField.class, arguments.getFirst(), "a date field")));
            case "plus/2", "minus/2" ->
                shift(
                        moment,
                        new TimeMethods.Shift(name.equals("plus") ? 1 : -1, unit(arguments.getLast())),
                        arguments.getFirst());
            case "until/2" -> until(moment, moment(arguments.getFirst()), unit(arguments.getLast()));
            case "format/1" ->
                layout(
                        moment,
                        Folding.constant(TimeMethods.Layout.class, arguments.getFirst(), "a format")
                                .pattern());
            default -> null;
        };
    }

    static @Nullable Symbol onName(Named named, String signature, List<Symbol> arguments) {
        return switch (signature) {
            case "getValue/0" -> new Computed(Kind.INT, named.number());
            case "name/0" -> new Computed(Kind.STRING, TimeLayouts.name(named, Enum::name));
            case "getDisplayName/2" ->
                new Computed(
                        Kind.STRING,
                        TimeLayouts.displayName(
                                named,
                                Folding.constant(TextStyle.class, arguments.getFirst(), "a style"),
                                Folding.constant(Locale.class, arguments.getLast(), "a locale")));
            default -> null;
        };
    }

    static Expression millis(Moment moment) {
        return moment.nanos() ? floorDivide(moment.ticks(), NANOS_PER_MILLI) : moment.ticks();
    }

    static Named weekday(Moment moment) {
        return new Named(field(moment, ChronoField.DAY_OF_WEEK), List.of(DayOfWeek.values()));
    }

    static Named month(Moment moment) {
        return new Named(field(moment, ChronoField.MONTH_OF_YEAR), List.of(Month.values()));
    }

    static Expression field(Moment moment, ChronoField field) {
        return switch (field) {
            case YEAR -> whole(ScriptFunction.YEAR, days(moment));
            case MONTH_OF_YEAR -> whole(ScriptFunction.MONTH, days(moment));
            case DAY_OF_MONTH -> whole(ScriptFunction.DAY_OF_MONTH, days(moment));
            case DAY_OF_YEAR -> whole(ScriptFunction.DAY_OF_YEAR, days(moment));
            case EPOCH_DAY -> days(moment);
            // The epoch fell on a Thursday.
            case DAY_OF_WEEK -> plus(floorModulo(plus(days(moment), 3), 7), 1);
            case CLOCK_HOUR_OF_AMPM -> plus(floorModulo(plus(field(moment, ChronoField.HOUR_OF_DAY), 11), 12), 1);
            case NANO_OF_SECOND ->
                moment.nanos()
                        ? floorModulo(moment.ticks(), 1_000_000_000)
                        : whole(BasicFunction.MULTIPLY, floorModulo(moment.ticks(), 1000), constant(NANOS_PER_MILLI));
            case MILLI_OF_SECOND -> floorModulo(millis(moment), 1000);
            case MILLI_OF_DAY,
                    SECOND_OF_MINUTE,
                    SECOND_OF_DAY,
                    MINUTE_OF_HOUR,
                    MINUTE_OF_DAY,
                    HOUR_OF_AMPM,
                    HOUR_OF_DAY,
                    AMPM_OF_DAY ->
                whole(
                        BasicFunction.DIVIDE,
                        floorModulo(
                                local(moment),
                                field.getRangeUnit().getDuration().toMillis()),
                        constant(field.getBaseUnit().getDuration().toMillis()));
            default -> throw Fault.unsupported("the date field [" + field.name() + "]");
        };
    }

    private static Moment moment(Symbol symbol) {
        if (symbol instanceof Moment moment) {
            return moment;
        }
        Temporal time = Operations.as(Temporal.class, symbol instanceof Known(Object value) ? value : symbol);
        Instant instant = Instant.from(time);
        boolean nanos = instant.getNano() % NANOS_PER_MILLI != 0;
        Symbol ticks =
                Folding.fold(() -> nanos ? ChronoUnit.NANOS.between(Instant.EPOCH, instant) : instant.toEpochMilli());
        return new Moment(
                Conversions.to(Kind.LONG, ticks),
                nanos,
                time instanceof ZonedDateTime zoned ? zoned.getZone() : null,
                false);
    }

    private static Symbol layout(Moment moment, String pattern) {
        return new Computed(Kind.STRING, TimeLayouts.format(moment, pattern));
    }

    private static ChronoUnit unit(Symbol symbol) {
        return Folding.constant(ChronoUnit.class, symbol, "a unit of time");
    }

    private static Symbol compare(BasicFunction comparison, Moment left, Moment right) {
        return Symbol.truth(
                left.nanos() == right.nanos()
                        ? holds(comparison, left.ticks(), right.ticks())
                        : holds(comparison, nanos(left), nanos(right)));
    }

    private static Symbol shift(Moment moment, TimeMethods.Shift shift, Symbol amount) {
        long ticks = shift.sign() * millisIn(shift.unit(), moment) * (moment.nanos() ? NANOS_PER_MILLI : 1);
        Expression change = whole(BasicFunction.MULTIPLY, Conversions.argument(Kind.LONG, amount), constant(ticks));
        return new Moment(whole(BasicFunction.ADD, moment.ticks(), change), moment.nanos(), moment.zone(), false);
    }

    private static Symbol until(Moment start, Moment end, ChronoUnit unit) {
        boolean nanos = start.nanos() || end.nanos();
        Expression elapsed = nanos
                ? whole(BasicFunction.SUBTRACT, nanos(end), nanos(start))
                : whole(BasicFunction.SUBTRACT, end.ticks(), start.ticks());
        long ticks = millisIn(unit, start) * (nanos ? NANOS_PER_MILLI : 1);
        return new Computed(Kind.LONG, whole(BasicFunction.DIVIDE, elapsed, constant(ticks)));
    }

    /** Days have one length only where the offset never changes, and months nowhere. */
    private static long millisIn(ChronoUnit unit, Moment moment) {
        ZoneId zone = moment.zone();
        boolean steady = zone == null || zone.getRules().isFixedOffset();
        if (unit.compareTo(ChronoUnit.MILLIS) < 0
                || unit.compareTo(steady ? ChronoUnit.WEEKS : ChronoUnit.HALF_DAYS) > 0) {
            throw Fault.unsupported("counting in [" + unit + "] in the zone [" + zone + "]");
        }
        return unit.getDuration().toMillis();
    }

    private static Expression nanos(Moment moment) {
        return moment.nanos()
                ? moment.ticks()
                : whole(BasicFunction.MULTIPLY, moment.ticks(), constant(NANOS_PER_MILLI));
    }

    private static Expression days(Moment moment) {
        return floorDivide(local(moment), MILLIS_PER_DAY);
    }

    /** The milliseconds that a clock in the moment's zone shows. */
    private static Expression local(Moment moment) {
        ZoneId zone = moment.zone();
        if (zone == null) {
            throw new Fault("illegal_argument_exception", "an instant has no calendar fields");
        }
        ZoneRules rules = zone.getRules();
        Expression millis = millis(moment);
        if (rules.isFixedOffset()) {
            return plus(millis, rules.getOffset(Instant.EPOCH).getTotalSeconds() * 1000L);
        }
        var edges = new ArrayList<>(List.of(Long.MIN_VALUE));
        var offsets = new ArrayList<>(List.of(rules.getOffset(Instant.MIN).getTotalSeconds() * 1000L));
        ZoneOffsetTransition change = rules.nextTransition(Instant.MIN);
        while (change != null && change.getInstant().isBefore(HORIZON)) {
            edges.add(change.getInstant().toEpochMilli());
            offsets.add(change.getOffsetAfter().getTotalSeconds() * 1000L);
            change = rules.nextTransition(change.getInstant());
        }
        Expression covered = change == null
                ? millis
                : new Expression.Required(
                        new Expression.Where(
                                millis, new Test.Range(null, false, new Value.Whole(HORIZON.toEpochMilli()), false)),
                        Expressions.refusal("daylight saving time from 2100 on in a script"));
        return whole(BasicFunction.ADD, millis, Expressions.certain(new Expression.Stretch(covered, edges, offsets)));
    }

    private static Expression plus(Expression value, long amount) {
        return amount == 0 ? value : whole(BasicFunction.ADD, value, constant(amount));
    }

    private static Expression floorDivide(Expression value, long divisor) {
        return whole(ScriptFunction.FLOOR_DIVIDE, value, constant(divisor));
    }

    static Expression floorModulo(Expression value, long divisor) {
        return whole(ScriptFunction.FLOOR_MODULO, value, constant(divisor));
    }
}
