package dev.logbridge.translator.script;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values passed to a method, read as the types that it wants. */
record Arguments(List<@Nullable Object> values) {
    /** The name and arity by which Painless finds a method, as in {@code substring/2}. */
    String signature(String name) {
        return name + "/" + values.size();
    }

    @Nullable
    Object any(int position) {
        return values.get(position);
    }

    <T> T as(Class<T> type, int position) {
        return Operations.as(type, any(position));
    }

    String text(int position) {
        return as(String.class, position);
    }

    double number(int position) {
        return as(Number.class, position).doubleValue();
    }

    long whole(int position) {
        Kind.LONG.checkAccepts(Kind.of(any(position)), false);
        return as(Number.class, position).longValue();
    }

    int index(int position) {
        return Operations.index(any(position));
    }

    Fault unsupported(String name) {
        return Fault.unsupportedMethod(name, values.size());
    }
}
