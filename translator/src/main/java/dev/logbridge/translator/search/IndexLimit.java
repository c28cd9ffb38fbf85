package dev.logbridge.translator.search;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.index.Index;
import java.util.List;

/** The limits on a search that each index's settings may change. */
enum IndexLimit {
    RESULT_WINDOW(
            "index.max_result_window",
            10_000,
            "Result window is too large, from + size must be less than or equal to:"),
    SCROLL_BATCH("index.max_result_window", 10_000, "Batch size is too large, size must be less than or equal to:"),
    INNER_RESULT_WINDOW(
            "index.max_inner_result_window",
            100,
            "Inner result window is too large, the inner hit definition's from + size must be less than or equal to:"),
    DOC_VALUE_FIELDS(
            "index.max_docvalue_fields_search",
            100,
            "Trying to retrieve too many docvalue_fields. Must be less than or equal to:"),
    SCRIPT_FIELDS(
            "index.max_script_fields", 32, "Trying to retrieve too many script_fields. Must be less than or equal to:"),
    SLICES("index.max_slices_per_scroll", 1024, "The number of slices is too large. It must be less than or equal to:");

    private static final String CHANGE = "This limit can be set by changing";

    private final String setting;
    private final int fallback;
    private final String problem;

    IndexLimit(String setting, int fallback, String problem) {
        this.setting = setting;
        this.fallback = fallback;
        this.problem = problem;
    }

    void check(List<Index> indices, long requested) {
        if (requested == 0) {
            return;
        }
        for (Index index : indices) {
            int limit = index.settings().intValue(setting, fallback);
            if (requested > limit) {
                String advice = switch (this) {
                    case RESULT_WINDOW ->
                        "See the scroll api for a more efficient way to request large data sets. " + CHANGE;
                    case SCROLL_BATCH ->
                        "Scroll batch sizes cost as much memory as result windows so they are controlled by";
                    default -> CHANGE;
                };
                throw RequestException.illegalArgument("%s [%d] but was [%d]. %s the [%s] index level setting."
                        .formatted(problem, limit, requested, advice, setting));
            }
        }
    }
}
