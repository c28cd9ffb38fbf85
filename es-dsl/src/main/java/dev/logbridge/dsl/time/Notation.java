package dev.logbridge.dsl.time;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** One of the alternatives of a {@link DateFormat}. */
sealed interface Notation permits EpochNotation, CalendarNotation {
    /** Null if the text is not written this way. */
    @Nullable
    Instant parse(String text, ZoneId zone, boolean roundUp);

    String format(Instant time, ZoneId zone);
}
