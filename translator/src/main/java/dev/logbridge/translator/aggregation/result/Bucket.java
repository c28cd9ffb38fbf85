package dev.logbridge.translator.aggregation.result;

import dev.logbridge.platform.Value;

/**
 * @param key a {@code Whole} for dates, a {@code Real} for histograms, and the name for ranges and filters
 * @param keyText the key as text, formatted if the aggregation has a format
 * @param label the fields that say which bucket this is, such as {@code key} and {@code key_as_string}
 */
public record Bucket(Value key, String keyText, Fields label, long docCount, Results children) {
    public Bucket withChildren(Results replaced) {
        return new Bucket(key, keyText, label, docCount, replaced);
    }
}
