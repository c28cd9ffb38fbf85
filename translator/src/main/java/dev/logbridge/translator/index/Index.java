package dev.logbridge.translator.index;

import dev.logbridge.platform.Namespace;
import dev.logbridge.translator.access.Clearance;
import dev.logbridge.translator.access.Right;
import dev.logbridge.translator.mapping.IndexSettings;
import dev.logbridge.translator.mapping.Mapping;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** An index at one moment. */
public record Index(
        String name,
        Namespace namespace,
        Mapping mapping,
        IndexSettings settings,
        SortedMap<String, Alias> aliases,
        @Nullable String dataStream,
        boolean closed) {
    public String uuid() {
        return settings.get("index.uuid").orElse("_na_");
    }

    public boolean hidden() {
        return settings.bool("index.hidden", false);
    }

    /** Fails unless the current caller has the right. */
    public void require(Right right) {
        Clearance.current().require(right, rightsName());
    }

    /** A backing index is judged by the name of its data stream. */
    public String rightsName() {
        return dataStream == null ? name : dataStream;
    }
}
