package dev.logbridge.dsl.document;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The four bulk actions. */
public enum WriteKind {
    INDEX,
    CREATE,
    UPDATE,
    DELETE;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }

    static @Nullable WriteKind labelled(@Nullable String label) {
        for (WriteKind kind : values()) {
            if (kind.label.equals(label)) {
                return kind;
            }
        }
        return null;
    }
}
