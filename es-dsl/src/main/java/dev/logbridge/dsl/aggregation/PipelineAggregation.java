package dev.logbridge.dsl.aggregation;

import dev.logbridge.dsl.pipeline.Pipeline;
import org.jspecify.annotations.Nullable;

/**
 * @param type the kind as requests spell it, such as {@code bucket_script}
 * @param meta JSON to echo in the reply
 */
public record PipelineAggregation(
        String name, String type, @Nullable String meta, Pipeline pipeline) {}
