package dev.logbridge.dsl.time;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DateFormatTest {
    @Test
    void theFastPathAgreesWithTheGeneralOne() {
        var random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            OffsetDateTime time = Instant.ofEpochSecond(
                            random.nextLong(-9_000_000_000L, 9_000_000_000L), random.nextInt(1_000_000_000))
                    .atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-24, 25) * 1800));
            char[] text = (" " + DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time)).toCharArray();
            if (random.nextBoolean()) {
                text[random.nextInt(1, text.length)] = "0139:-+.TZ".charAt(random.nextInt(10));
            }
            int length = random.nextBoolean() ? text.length - 1 : random.nextInt(text.length);
            Instant expected = DateFormat.DEFAULT.tryParse(new String(text, 1, length));
            assertThat(DateFormat.DEFAULT.parseMillis(text, 1, length))
                    .as(() -> new String(text, 1, length))
                    .isEqualTo(expected == null ? DateFormat.NOT_A_DATE : expected.toEpochMilli());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "strict_date_optional_time, 2021-01-02T15:04:05.120+01:00",
        "strict_date_optional_time_nanos, 2021-01-02T15:04:05.1200345+01:00",
        "basic_date_time_no_millis, 20210102T150405+01:00",
        "week_date, 2020-W53-6",
        "YYYY-ww, 2020-53",
        "EEEE d MMMM yyyy, Saturday 2 January 2021",
        "epoch_millis||date, 1609596245120.0345"
    })
    void prints(String pattern, String expected) {
        assertThat(DateFormat.of(pattern)
                        .format(Instant.parse("2021-01-02T14:04:05.1200345Z"), Zones.parse("Europe/Berlin")))
                .isEqualTo(expected);
    }
}
