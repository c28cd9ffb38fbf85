package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.dsl.aggregation.DateInterval;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;

/**
 * Rounds times down on a zone's clock. The clock's grid is the local times at which buckets begin. Between two
 * neighbouring {@linkplain #nextEdge edges} every time has the same key.
 */
public final class Rounding {
    private static final long DAY = 86_400_000L;
    /** The epoch fell on a Thursday. */
    private static final long FIRST_MONDAY = 4 * DAY;

    private final DateInterval interval;
    private final ZoneRules rules;
    private final boolean toMidnight;

    public Rounding(DateInterval interval, ZoneId zone) {
        this.interval = interval;
        this.rules = zone.getRules();
        this.toMidnight = interval instanceof DateInterval.Calendar && interval.millis() >= DAY;
    }

    public long round(long time) {
        if (rules.isFixedOffset()) {
            return gridFloor(time + offset(time)) - offset(time);
        }
        long at = time;
        while (true) {
            long local = gridFloor(at + offset(at));
            LocalDateTime clock = LocalDateTime.ofInstant(Instant.ofEpochMilli(local), ZoneOffset.UTC);
            List<ZoneOffset> offsets = rules.getValidOffsets(clock);
            boolean fixed = interval instanceof DateInterval.Fixed;
            if (offsets.isEmpty() && (toMidnight || fixed)) {
                // The clocks skipped the start of the bucket, so it begins when they changed.
                return rules.getTransition(clock).getInstant().toEpochMilli();
            }
            if (toMidnight) {
                return local - millis(offsets.getFirst());
            }
            ZoneOffsetTransition change =
                    rules.previousTransition(Instant.ofEpochMilli(at).plusMillis(1));
            long changed = change == null ? Long.MIN_VALUE : change.getInstant().toEpochMilli();
            for (ZoneOffset offset : offsets.reversed()) {
                long start = local - millis(offset);
                if (start <= at && start >= changed) {
                    return start;
                }
            }
            // No bucket has begun since the clocks changed, so the one from before goes on.
            at = changed - 1;
        }
    }

    /** The key of the bucket after the one that holds this time. */
    public long next(long time) {
        long edge = time;
        long key;
        do {
            edge = nextEdge(edge);
            key = round(edge);
        } while (key <= time && edge != Long.MAX_VALUE);
        return key <= time ? Long.MAX_VALUE : key;
    }

    /** The first later time at which the clock reaches the grid or is changed. */
    public long nextEdge(long time) {
        long start = gridFloor(time + offset(time));
        long following = interval.months() == 0
                ? start + interval.millis()
                : LocalDate.ofEpochDay(start / DAY)
                                .plusMonths(interval.months())
                                .toEpochDay()
                        * DAY;
        long edge = following - offset(time);
        return Math.min(edge > time ? edge : Long.MAX_VALUE, nextChange(time));
    }

    /** When the clocks are next changed, or the greatest long if they never are. */
    public long nextChange(long time) {
        ZoneOffsetTransition change = rules.nextTransition(Instant.ofEpochMilli(time));
        return change == null || change.toEpochSecond() >= Long.MAX_VALUE / 1000
                ? Long.MAX_VALUE
                : change.getInstant().toEpochMilli();
    }

    public DateInterval interval() {
        return interval;
    }

    /** Whether all buckets of all time have one length. */
    public boolean isUniform() {
        return rules.isFixedOffset() && interval.months() == 0;
    }

    /** Where a grid of equal steps would begin, by the clock at this time. */
    public long origin(long time) {
        return Math.floorMod(gridOrigin() - offset(time), interval.millis());
    }

    private long gridFloor(long local) {
        if (interval.months() == 0) {
            return local - Math.floorMod(local - gridOrigin(), interval.millis());
        }
        LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(local, DAY));
        int month = date.getMonthValue() - (date.getMonthValue() - 1) % interval.months();
        return LocalDate.of(date.getYear(), month, 1).toEpochDay() * DAY;
    }

    private long gridOrigin() {
        return interval == DateInterval.Calendar.WEEK ? FIRST_MONDAY : 0;
    }

    private long offset(long time) {
        return millis(rules.getOffset(Instant.ofEpochMilli(time)));
    }

    private static long millis(ZoneOffset offset) {
        return offset.getTotalSeconds() * 1000L;
    }
}
