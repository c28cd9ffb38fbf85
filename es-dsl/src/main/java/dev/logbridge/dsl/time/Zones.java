package dev.logbridge.dsl.time;

import dev.logbridge.dsl.RequestException;
import java.time.DateTimeException;
import java.time.ZoneId;

public final class Zones {
    private Zones() {}

    public static ZoneId parse(String id) {
        try {
            return ZoneId.of(id);
        } catch (DateTimeException e) {
            throw RequestException.illegalArgument(String.valueOf(e.getMessage()));
        }
    }
}
