package dev.logbridge.platform.clickhouse;

import com.clickhouse.client.api.ServerException;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.PlatformException.Kind;

/** Sorts ClickHouse's errors into the kinds that callers can act on. */
final class Failures {
    private static final int THROWN_BY_EXPRESSION = 395;

    private Failures() {}

    static PlatformException of(Exception failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof PlatformException known) {
                return known;
            }
            if (cause instanceof ServerException server) {
                return new PlatformException(kind(server.getCode()), message(server), server);
            }
        }
        return new PlatformException(
                Kind.UNAVAILABLE, "ClickHouse cannot be reached: " + failure.getMessage(), failure);
    }

    private static Kind kind(int code) {
        return switch (code) {
            case 159, 160 -> Kind.TIMED_OUT;
            case 128, 162, 167, 168, 241, 306, 396, 427 -> Kind.TOO_LARGE;
            case 153, THROWN_BY_EXPRESSION -> Kind.EVALUATION_FAILED;
            case 202, 252 -> Kind.OVERLOADED;
            case 0, 3, 32, 33, 75, 209, 210, 216, 236, 242, 243, 394, 439 -> Kind.UNAVAILABLE;
            // A shard, a replica or Keeper is out of reach.
            case 198, 225, 279, 285, 286, 319, 519, 999 -> Kind.UNAVAILABLE;
            case 194, 497, 516 -> Kind.STORE_REFUSED;
            default -> Kind.INTERNAL;
        };
    }

    /** ClickHouse appends the expression that it was running, which means nothing to the caller. */
    private static String message(ServerException server) {
        String message = String.valueOf(server.getMessage());
        return kind(server.getCode()) == Kind.EVALUATION_FAILED
                ? message.replaceFirst("(?s)^.*?DB::Exception: ", "").replaceFirst("(?s): (while|In scope).*", "")
                : message;
    }
}
