package dev.logbridge.platform.columns;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works something out when the first of several threads needs it. */
final class Once<T> implements Supplier<T> {
    private final Supplier<T> work;
    private volatile @Nullable T result;

    Once(Supplier<T> work) {
        this.work = work;
    }

    @Override
    public T get() {
        T known = result;
        return known != null ? known : compute();
    }

    private synchronized T compute() {
        T known = result;
        if (known == null) {
            known = work.get();
            result = known;
        }
        return known;
    }
}
