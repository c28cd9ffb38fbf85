package dev.logbridge.gateway.migration.flags;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.mapping.Wildcards;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the indices that match a pattern are written and read.
 *
 * @param rollout whom {@code read} applies to; null for everybody
 * @param forced reads go to ClickHouse although its data is not known to be complete
 * @param since when {@code write} took this value, in milliseconds
 */
public record Flag(
        String pattern, Writes write, Reads read, @Nullable Rollout rollout, boolean forced, long since) {
    /** What holds for an index that no pattern matches. */
    public static final Flag NONE = new Flag("", Writes.ELASTICSEARCH, Reads.ELASTICSEARCH, null, false, 0);

    private static final Pattern VALID =
            Pattern.compile("[^-_+A-Z\\\\/?\"<>|\\s,#:\\p{Cc}][^A-Z\\\\/?\"<>|\\s,#:\\p{Cc}]{0,254}");

    public enum Writes {
        ELASTICSEARCH,
        BOTH,
        CLICKHOUSE
    }

    /** In the order of a migration. */
    public enum Reads {
        ELASTICSEARCH,
        SHADOW,
        CLICKHOUSE
    }

    public static void checkPattern(String pattern) {
        if (!VALID.matcher(pattern).matches()) {
            throw RequestException.illegalArgument("[" + pattern
                    + "] is not a pattern: give one index name, in lower case, in which * may stand for any text");
        }
    }

    /** Reads {@code write}, {@code read} and {@code rollout}, and leaves other keys to the caller. */
    public static Flag parse(String pattern, JsonObject body, long now) {
        checkPattern(pattern);
        var flag = new Flag(
                pattern,
                body.require("write").oneOf(Writes.class),
                body.require("read").oneOf(Reads.class),
                body.get("rollout").map(Rollout::parse).orElse(null),
                false,
                now);
        if (flag.rollout != null && (flag.onlyClickHouse() || flag.read == Reads.ELASTICSEARCH)) {
            throw RequestException.illegalArgument(
                    "a [rollout] divides reads between the sides, so it needs [read] to be"
                            + " shadow or clickhouse, and writes that still reach Elasticsearch");
        }
        return flag;
    }

    /** A pattern that does not start with a dot leaves system indices, such as Kibana's, alone. */
    public static boolean covers(String pattern, String name) {
        return (pattern.startsWith(".") || !name.startsWith(".")) && Wildcards.matches(pattern, name);
    }

    public boolean dual() {
        return write == Writes.BOTH;
    }

    public boolean onlyClickHouse() {
        return write == Writes.CLICKHOUSE;
    }

    public Flag settled(boolean overridden, long writesSince) {
        return new Flag(pattern, write, read, rollout, overridden, writesSince);
    }

    public ObjectNode toJson() {
        ObjectNode json =
                Json.MAPPER.createObjectNode().put("write", label(write)).put("read", label(read));
        if (rollout != null) {
            json.set("rollout", rollout.toJson());
        }
        return json;
    }

    private static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
