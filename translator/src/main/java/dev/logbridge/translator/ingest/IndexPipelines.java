package dev.logbridge.translator.ingest;

import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.translator.mapping.IndexSettings;
import java.util.Objects;

/** The pipelines that an index's settings name. */
public record IndexPipelines(String byDefault, String last) {
    public static final String NONE = "_none";

    public static IndexPipelines of(IndexSettings settings) {
        return new IndexPipelines(
                settings.get("index.default_pipeline").orElse(NONE),
                settings.get("index.final_pipeline").orElse(NONE));
    }

    public String first(WriteAction action) {
        return Objects.requireNonNullElse(action.pipeline(), byDefault);
    }

    public boolean applyTo(WriteAction action) {
        return !first(action).equals(NONE) || !last.equals(NONE);
    }
}
