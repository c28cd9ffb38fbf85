package dev.logbridge.translator.index;

import dev.logbridge.dsl.RequestException;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How an index expression is read.
 *
 * @param open wildcards match open indices; {@code closed} and {@code hidden} likewise
 * @param forbidClosed naming a closed index is an error
 * @param ignoreAliases only the names of indices count
 */
public record IndexOptions(
        boolean ignoreUnavailable,
        boolean allowNoIndices,
        boolean open,
        boolean closed,
        boolean hidden,
        boolean forbidClosed,
        boolean ignoreAliases) {
    public static final IndexOptions SEARCH = new IndexOptions(false, true, true, false, false, true, false);
    public static final IndexOptions MANAGE = new IndexOptions(false, true, true, true, false, false, false);
    public static final IndexOptions LENIENT = new IndexOptions(true, true, true, false, false, false, false);

    public static final List<String> PARAMETERS =
            List.of("ignore_unavailable", "allow_no_indices", "expand_wildcards", "ignore_throttled");

    /** These options, with those that a request gives. No index is throttled, so that option changes nothing. */
    public IndexOptions with(Function<String, @Nullable String> parameter) {
        String states = parameter.apply("expand_wildcards");
        boolean matchOpen = states == null && open;
        boolean matchClosed = states == null && closed;
        boolean matchHidden = states == null && hidden;
        for (String state : states == null ? new String[0] : states.split(",")) {
            if (!Set.of("open", "closed", "hidden", "all", "none").contains(state)) {
                throw RequestException.illegalArgument("No valid expand wildcard value [" + state + "]");
            }
            boolean all = state.equals("all");
            boolean keep = !state.equals("none");
            matchOpen = keep && (matchOpen || all || state.equals("open"));
            matchClosed = keep && (matchClosed || all || state.equals("closed"));
            matchHidden = keep && (matchHidden || all || state.equals("hidden"));
        }
        return new IndexOptions(
                flag(parameter, "ignore_unavailable", ignoreUnavailable),
                flag(parameter, "allow_no_indices", allowNoIndices),
                matchOpen,
                matchClosed,
                matchHidden,
                forbidClosed,
                ignoreAliases);
    }

    private static boolean flag(Function<String, @Nullable String> parameter, String name, boolean fallback) {
        String value = parameter.apply(name);
        if (value != null && !value.equals("true") && !value.equals("false")) {
            throw RequestException.illegalArgument("Could not convert [" + name + "] to boolean");
        }
        return value == null ? fallback : value.equals("true");
    }
}
