package dev.logbridge.dsl.time;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A count of units since 1970, with an optional fraction. */
enum EpochNotation implements Notation {
    MILLIS(6),
    SECONDS(9);

    private static final BigDecimal NANOS_PER_SECOND = BigDecimal.valueOf(1_000_000_000);

    private final int fractionDigits;
    private final Pattern form;

    EpochNotation(int fractionDigits) {
        this.fractionDigits = fractionDigits;
        this.form = Pattern.compile("-?\\d{1,19}(\\.\\d{0," + fractionDigits + "})?");
    }

    @Override
    public @Nullable Instant parse(String text, ZoneId zone, boolean roundUp) {
        if (!form.matcher(text).matches()) {
            return null;
        }
        BigDecimal count = new BigDecimal(text);
        boolean toLastNano = roundUp && count.scale() == 0;
        BigDecimal[] split = (toLastNano ? count.add(BigDecimal.ONE) : count)
                .movePointRight(fractionDigits)
                .divideAndRemainder(NANOS_PER_SECOND);
        try {
            Instant time =
                    Instant.ofEpochSecond(split[0].longValueExact(), split[1].longValue() - (toLastNano ? 1 : 0));
            // Elasticsearch 7.10 takes the count as a reading of the zone's own clock.
            return time.atZone(ZoneOffset.UTC).withZoneSameLocal(zone).toInstant();
        } catch (DateTimeException | ArithmeticException _) {
            return null;
        }
    }

    @Override
    public String format(Instant time, ZoneId zone) {
        return BigDecimal.valueOf(time.getEpochSecond())
                .add(BigDecimal.valueOf(time.getNano(), 9))
                .movePointRight(9 - fractionDigits)
                .stripTrailingZeros()
                .toPlainString();
    }
}
