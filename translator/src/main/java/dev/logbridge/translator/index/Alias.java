package dev.logbridge.translator.index;

import org.jspecify.annotations.Nullable;

/** @param filter a query as JSON */
public record Alias(
        String name,
        @Nullable String filter,
        @Nullable String indexRouting,
        @Nullable String searchRouting,
        @Nullable Boolean writeIndex,
        @Nullable Boolean hidden) {
    public static Alias named(String name) {
        return new Alias(name, null, null, null, null, null);
    }

    public boolean isHidden() {
        return Boolean.TRUE.equals(hidden);
    }

    public boolean isWriteIndex() {
        return Boolean.TRUE.equals(writeIndex);
    }
}
