package dev.logbridge.translator.admin;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.mapping.IndexSettings;
import java.util.List;
import java.util.Set;

/** Which index settings exist, which may change, and what values they take. */
public final class SettingRules {
    private static final int MAX_SHARDS = 1024;
    private static final String SHARDS = "index.number_of_shards";
    private static final String REPLICAS = "index.number_of_replicas";

    /** By the first word after {@code index.}. These are fixed while an index is open. */
    private static final Set<String> STATIC = words("""
            analysis codec number_of_shards number_of_routing_shards routing_partition_size sort store shard
            soft_deletes load_fixed_bitset_filters_eagerly similarity queries percolator format
            creation_date uuid version provided_name""");

    private static final Set<String> DYNAMIC = words("""
            number_of_replicas auto_expand_replicas refresh_interval blocks hidden priority lifecycle mapping mapper
            default_pipeline final_pipeline query query_string highlight analyze gc_deletes routing allocation
            unassigned translog merge search indexing requests write warmer compound_format fielddata
            max_result_window max_inner_result_window max_rescore_window max_docvalue_fields_search max_script_fields
            max_ngram_diff max_shingle_diff max_refresh_listeners max_terms_count max_regex_length
            max_slices_per_scroll max_adjacency_matrix_filters""");

    private static final List<String> FINAL =
            List.of(SHARDS, "index.uuid", "index.creation_date", "index.provided_name");

    /** What holds where a setting is absent, for the settings that have an effect. */
    private static final IndexSettings DEFAULTS = IndexSettings.EMPTY
            .with("index.refresh_interval", "1s")
            .with("index.max_result_window", "10000")
            .with("index.hidden", "false")
            .with("index.default_pipeline", "_none")
            .with("index.final_pipeline", "_none");

    private SettingRules() {}

    public static int shards(IndexSettings settings) {
        return settings.intValue(SHARDS, 1);
    }

    public static int replicas(IndexSettings settings) {
        return settings.intValue(REPLICAS, 1);
    }

    public static long creationDate(IndexSettings settings) {
        return settings.get("index.creation_date")
                .map(text ->
                        new JsonValue(Json.MAPPER.getNodeFactory().textNode(text), "index.creation_date").longValue())
                .orElse(0L);
    }

    public static int copies(IndexSettings settings) {
        return 1 + replicas(settings);
    }

    static IndexSettings defaults(IndexSettings settings) {
        return DEFAULTS.filter(key -> settings.get(key).isEmpty());
    }

    static IndexSettings validated(IndexSettings settings) {
        for (String key : settings.keys()) {
            if (!STATIC.contains(group(key)) && !DYNAMIC.contains(group(key))) {
                throw RequestException.illegalArgument("unknown setting [" + key + "] please check that any required "
                        + "plugins are installed, or check the breaking changes documentation for removed settings");
            }
            if (key.startsWith("index.max_")) {
                within(settings, key, 0, Integer.MAX_VALUE);
            } else if (key.startsWith("index.blocks.") || key.equals("index.hidden")) {
                settings.bool(key, false);
            }
        }
        for (String block : List.of("index.blocks.read", "index.blocks.metadata")) {
            if (settings.bool(block, false)) {
                throw RequestException.unsupported("the setting [" + block + "]");
            }
        }
        creationDate(settings);
        within(settings, SHARDS, 1, MAX_SHARDS);
        within(settings, REPLICAS, 0, MAX_SHARDS);
        settings.get("index.refresh_interval").ifPresent(text -> TimeValue.parse(text, "index.refresh_interval"));
        return settings;
    }

    /** On one node, a range of replicas that starts at none settles at none. */
    static IndexSettings expanded(IndexSettings settings) {
        boolean none = settings.get("index.auto_expand_replicas").orElse("").startsWith("0-");
        return none ? settings.with(REPLICAS, "0") : settings;
    }

    static void checkUpdatable(IndexSettings changes, Index index) {
        List<String> fixed = changes.keys().stream()
                .filter(key -> STATIC.contains(group(key)))
                .toList();
        if (!fixed.isEmpty() && !index.closed()) {
            throw RequestException.illegalArgument("Can't update non dynamic settings [" + fixed
                    + "] for open indices [[" + index.name() + "/" + index.uuid() + "]]");
        }
        for (String key : fixed) {
            if (FINAL.contains(key)) {
                throw RequestException.illegalArgument(
                        "final " + index.name() + " setting [" + key + "], not updateable");
            }
        }
    }

    private static void within(IndexSettings settings, String key, int least, int most) {
        int value = settings.intValue(key, least);
        if (value < least || value > most) {
            throw RequestException.illegalArgument("Failed to parse value [" + value + "] for setting [" + key
                    + "] must be " + (value < least ? ">= " + least : "<= " + most));
        }
    }

    private static String group(String key) {
        String[] parts = key.split("\\.", 3);
        return parts.length > 1 ? parts[1] : key;
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+"));
    }
}
