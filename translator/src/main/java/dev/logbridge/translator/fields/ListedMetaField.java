package dev.logbridge.translator.fields;

import dev.logbridge.translator.mapping.Wildcards;
import java.util.List;

/** The meta fields that Elasticsearch lists beside an index's own. */
record ListedMetaField(String name, boolean searchable, boolean aggregatable) {
    private static final List<ListedMetaField> ALL = List.of(
            new ListedMetaField("_feature", false, false),
            new ListedMetaField("_field_names", true, false),
            new ListedMetaField("_id", true, true),
            new ListedMetaField("_ignored", true, false),
            new ListedMetaField("_index", true, true),
            new ListedMetaField("_routing", true, false),
            new ListedMetaField("_seq_no", true, true),
            new ListedMetaField("_source", false, false),
            new ListedMetaField("_type", true, true),
            new ListedMetaField("_version", false, false));

    static List<ListedMetaField> matching(List<String> patterns) {
        return ALL.stream()
                .filter(field -> patterns.stream().anyMatch(pattern -> Wildcards.matches(pattern, field.name)))
                .toList();
    }
}
