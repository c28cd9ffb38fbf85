package dev.logbridge.platform.query;

import org.jspecify.annotations.Nullable;

/** One stage between a query's filter and its results. Stages apply in order. */
public sealed interface Step {
    /** Adds a key. A log joins one group per distinct value, and none if it has no value. */
    record GroupBy(Expression values) implements Step {}

    /** Drops what fails the filter, which may read the keys so far. */
    record Keep(Filter filter) implements Step {}

    /** From here on, the things counted and read are the nested elements at this full path. */
    record Enter(String path) implements Step {}

    /** Goes back to the enclosing element at this path, or to the log if it is empty. Each counts once per group. */
    record Leave(String path) implements Step {}

    /** Keeps the earliest logs of each group in each namespace: at most {@code size} for each value of {@code per}. */
    record Sample(int size, @Nullable Expression per) implements Step {}
}
