package dev.logbridge.translator.script;

import dev.logbridge.translator.script.Symbol.Known;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets the interpreter's library work out whatever is the same for every log. */
final class Folding {
    private Folding() {}

    static Symbol fold(Supplier<@Nullable Object> operation) {
        try {
            Object value = operation.get();
            if (value instanceof String text) {
                Methods.checkLength(text.length());
            }
            return Symbol.of(value);
        } catch (RuntimeException e) {
            throw Fault.of(e);
        }
    }

    static Optional<Arguments> known(List<Symbol> symbols) {
        var values = new ArrayList<@Nullable Object>();
        for (Symbol symbol : symbols) {
            if (!(symbol instanceof Known(Object value))) {
                return Optional.empty();
            }
            values.add(value);
        }
        return Optional.of(new Arguments(values));
    }

    static <T> T constant(Class<T> type, Symbol symbol, String role) {
        if (symbol instanceof Known(Object value)) {
            return Operations.as(type, value);
        }
        throw Fault.unsupported(role + " that differs from log to log");
    }
}
