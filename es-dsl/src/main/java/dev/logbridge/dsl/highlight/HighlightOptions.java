package dev.logbridge.dsl.highlight;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The options of the unified highlighter.
 *
 * @param fragments the most fragments to give; 0 gives whole values
 * @param noMatchSize how much of a field with no match to give
 * @param query replaces the search's own query
 */
public record HighlightOptions(
        String preTag,
        String postTag,
        int fragmentSize,
        int fragments,
        int noMatchSize,
        boolean requireFieldMatch,
        boolean orderByScore,
        boolean escapeHtml,
        Boundary boundary,
        Locale locale,
        @Nullable JsonValue query) {
    private static final HighlightOptions DEFAULTS =
            new HighlightOptions("<em>", "</em>", 100, 5, 0, true, false, false, Boundary.SENTENCE, Locale.ROOT, null);

    private static final String FIRST_STYLED_TAG = "<em class=\"hlt1\">";

    public enum Boundary {
        SENTENCE,
        WORD,
        CHARS
    }

    static HighlightOptions parseShared(JsonObject options) {
        String schema = options.text("tags_schema", "default");
        if (!schema.equals("default") && !schema.equals("styled")) {
            throw RequestException.illegalArgument("Unknown tag schema [" + schema + "]");
        }
        return DEFAULTS.overriddenBy(
                options,
                schema.equals("styled") ? FIRST_STYLED_TAG : DEFAULTS.preTag,
                options.text("encoder", "default").equals("html"));
    }

    HighlightOptions overriddenBy(JsonObject options) {
        return overriddenBy(options, preTag, escapeHtml);
    }

    private HighlightOptions overriddenBy(JsonObject options, String defaultPreTag, boolean html) {
        String type = options.text("type", "unified");
        if (!type.equals("unified")) {
            throw RequestException.unsupported("the [" + type + "] highlighter");
        }
        // Only the plain and fast vector highlighters read these. Values always come from the source.
        options.ignore("fragmenter", "fragment_offset", "phrase_limit", "matched_fields", "options", "force_source");
        options.ignore("boundary_chars", "boundary_max_scan", "highlight_filter");
        options.refuse("max_analyzed_offset");
        if (options.has("pre_tags") && !options.has("post_tags")) {
            throw options.value().invalid("pre_tags are set but post_tags are not set");
        }
        return new HighlightOptions(
                firstTag(options, "pre_tags", defaultPreTag),
                firstTag(options, "post_tags", postTag),
                size(options, "fragment_size", fragmentSize),
                size(options, "number_of_fragments", fragments),
                size(options, "no_match_size", noMatchSize),
                options.bool("require_field_match", requireFieldMatch),
                options.get("order")
                        .map(order -> order.text().equalsIgnoreCase("score"))
                        .orElse(orderByScore),
                html,
                options.get("boundary_scanner")
                        .map(name -> name.oneOf(Boundary.class))
                        .orElse(boundary),
                options.get("boundary_scanner_locale")
                        .map(tag -> Locale.forLanguageTag(tag.text()))
                        .orElse(locale),
                options.get("highlight_query").orElse(query));
    }

    /** A negative size means "not set". */
    private static int size(JsonObject options, String key, int inherited) {
        int size = options.intValue(key, inherited);
        return size < 0 ? inherited : size;
    }

    private static String firstTag(JsonObject options, String key, String inherited) {
        return options.get(key)
                .map(tags -> tags.texts().stream().findFirst().orElseThrow(() -> tags.invalid("expected a tag")))
                .orElse(inherited);
    }
}
