package dev.logbridge.dsl.document;

import dev.logbridge.dsl.RequestException;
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

    /** Reads {@code op_type}. */
    public static WriteKind ofOperationType(String type) {
        return switch (type.toLowerCase(Locale.ROOT)) {
            case "index" -> INDEX;
            case "create" -> CREATE;
            default ->
                throw RequestException.illegalArgument("opType must be 'create' or 'index', found: [" + type + "]");
        };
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
