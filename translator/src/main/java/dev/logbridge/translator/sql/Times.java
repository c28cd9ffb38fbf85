package dev.logbridge.translator.sql;

import dev.logbridge.dsl.aggregation.DateInterval;
import dev.logbridge.dsl.sql.DataType;
import dev.logbridge.dsl.sql.Operation;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.ScalarFunction;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.translator.aggregation.bucket.TimeBuckets;
import dev.logbridge.translator.aggregation.plan.Rounding;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Compiles the functions of time, by the clock of the request's zone. */
record Times(Scalars scalars) {
    private static final long DAY = 86_400_000;
    private static final int MAX_CLOCK_CHANGES = 20_000;

    Operand now() {
        return at(scalars.setting().targets().now());
    }

    Operand today() {
        return at(new Rounding(DateInterval.Calendar.DAY, zone())
                .round(now().constant().asLong()));
    }

    /** Empty unless the call adds an interval to something, or takes one from it. */
    Optional<Operand> shift(Term.Call call) {
        boolean adds = call.operation() == Operation.ADD;
        List<Term> operands = adds && call.arguments().getFirst() instanceof Term.Interval
                ? call.arguments().reversed()
                : call.arguments();
        if (!(operands.getLast() instanceof Term.Interval(long months, long millis))) {
            return Optional.empty();
        }
        Operand time = time(scalars.compile(operands.getFirst()), operands.getFirst());
        int sign = adds ? 1 : -1;
        if (months == 0 || time.isNull()) {
            return Optional.of(Operand.call(BasicFunction.ADD, DataType.DATETIME, time, Operand.whole(sign * millis)));
        }
        if (!time.isConstant()) {
            throw scalars.setting().at(call).refusal("adding months or years to a time that is not constant");
        }
        try {
            ZonedDateTime start = Instant.ofEpochMilli(time.constant().asLong()).atZone(zone());
            return Optional.of(at(start.plusMonths(sign * months).toInstant().toEpochMilli()));
        } catch (DateTimeException | ArithmeticException _) {
            throw scalars.setting().at(call).problem("the time is out of range");
        }
    }

    /** As in Elasticsearch, one day, month or year follows the calendar, and any other width is fixed. */
    Operand histogram(Term input, Term.Interval width) {
        if (width.months() + width.millis() <= 0) {
            throw scalars.setting().at(width).problem("the width of a [HISTOGRAM] must be above 0");
        }
        if (width.months() != 0 && width.months() != 1 && width.months() != 12) {
            throw scalars.setting()
                    .at(width)
                    .refusal("a [HISTOGRAM] of several months or years (for quarters there is [DATE_TRUNC])");
        }
        DateInterval interval = width.months() == 12
                ? DateInterval.Calendar.YEAR
                : width.months() == 1
                        ? DateInterval.Calendar.MONTH
                        : width.millis() == DAY ? DateInterval.Calendar.DAY : new DateInterval.Fixed(width.millis());
        return rounded(time(scalars.compileAll(input), input), interval, input);
    }

    Operand truncate(Term unit, Term input) {
        String name = scalars.constantText(unit);
        DateInterval interval = Arrays.stream(DateInterval.Calendar.values())
                .filter(each -> name.equalsIgnoreCase(each.name()) || name.equalsIgnoreCase(each.name() + "s"))
                .findFirst()
                .orElseThrow(() -> scalars.setting().at(unit).refusal("the unit [" + name + "] of [DATE_TRUNC]"));
        return rounded(time(scalars.compile(input), input), interval, input);
    }

    Operand part(Term.Call call) {
        Term input = call.arguments().getFirst();
        Operand local = local(time(scalars.compile(input), input), input);
        Operand days = whole(ScriptFunction.FLOOR_DIVIDE, local, Operand.whole(DAY));
        return switch (call.operation()) {
            case YEAR -> whole(ScriptFunction.YEAR, days);
            case MONTH -> whole(ScriptFunction.MONTH, days);
            case DAY -> whole(ScriptFunction.DAY_OF_MONTH, days);
            case DAY_OF_YEAR -> whole(ScriptFunction.DAY_OF_YEAR, days);
            // Sunday is 1, and the epoch fell on a Thursday.
            case DAY_OF_WEEK ->
                whole(
                        BasicFunction.ADD,
                        cycle(whole(BasicFunction.ADD, days, Operand.whole(4)), 1, 7),
                        Operand.whole(1));
            case HOUR -> cycle(local, 3_600_000, 24);
            case MINUTE -> cycle(local, 60_000, 60);
            case SECOND -> cycle(local, 1000, 60);
            default -> throw new IllegalArgumentException("not a part of a time: " + call.operation());
        };
    }

    private static Operand cycle(Operand value, long unit, long length) {
        return whole(
                ScriptFunction.FLOOR_MODULO,
                whole(ScriptFunction.FLOOR_DIVIDE, value, Operand.whole(unit)),
                Operand.whole(length));
    }

    private static Operand whole(ScalarFunction function, Operand... arguments) {
        return Operand.call(function, DataType.INTEGER, arguments);
    }

    private Operand rounded(Operand time, DateInterval interval, Term term) {
        var rounding = new Rounding(interval, zone());
        if (time.isConstant()) {
            return time.isNull() ? time : at(rounding.round(time.constant().asLong()));
        }
        return new Operand(TimeBuckets.keys(time.values(), rounding, () -> span(time, term)), DataType.DATETIME);
    }

    /** The time as the zone's clock shows it. */
    private Operand local(Operand time, Term term) {
        ZoneRules rules = zone().getRules();
        if (rules.isFixedOffset() || time.isConstant()) {
            long at = time.constant() instanceof Value.Whole(long millis) ? millis : 0;
            return whole(BasicFunction.ADD, time, Operand.whole(offset(at)));
        }
        View.TimeBounds span = span(time, term).orElse(new View.TimeBounds(0, 0));
        var clock = new Rounding(DateInterval.Calendar.DAY, zone());
        var edges = new ArrayList<Long>();
        for (long edge = span.earliest();
                edge <= span.latest() && edge != Long.MAX_VALUE;
                edge = clock.nextChange(edge)) {
            edges.add(edge);
            if (edges.size() > MAX_CLOCK_CHANGES) {
                throw scalars.setting()
                        .at(term)
                        .refusal("times that span more than " + MAX_CLOCK_CHANGES + " changes of the clocks");
            }
        }
        var offsets = new Expression.Stretch(
                time.values(), edges, edges.stream().map(this::offset).toList());
        return whole(BasicFunction.ADD, time, new Operand(offsets, DataType.LONG));
    }

    private long offset(long time) {
        return zone().getRules().getOffset(Instant.ofEpochMilli(time)).getTotalSeconds() * 1000L;
    }

    private Optional<View.TimeBounds> span(Operand time, Term term) {
        return scalars.scope()
                .rows()
                .orElseThrow(() -> scalars.setting()
                        .at(term)
                        .refusal("months, years or changes of the clocks applied to the result of a group"))
                .span(time.values());
    }

    private Operand time(Operand operand, Term term) {
        return operand.constant() instanceof Value.Text
                ? new Casts(scalars.setting()).cast(operand, DataType.DATETIME, term)
                : scalars.require(operand, DataType::isTime, DataType.DATETIME, "a time", term)
                        .inMillis();
    }

    private static Operand at(long millis) {
        return Operand.of(new Value.Whole(millis), DataType.DATETIME);
    }

    private ZoneId zone() {
        return scalars.setting().zone();
    }
}
