package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.translator.aggregation.result.Result;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One planned aggregation. It is answered for all the enclosing buckets at once: from calculations added to their
 * statement, from statements of its own, or from both.
 */
public interface Node {
    /** The calculations wanted for each enclosing bucket. */
    default List<Calculation> needs() {
        return List.of();
    }

    /**
     * Runs the node's own statements, and may block.
     *
     * @param parents waits for the enclosing buckets, whose values are those of {@link #needs}. Buckets that only fill
     *     a gap in a histogram are not among them.
     */
    Reader open(Scope scope, Supplier<List<Cell>> parents);

    /** Whether {@link #open} can block, and so needs a thread. */
    default boolean hasStatements() {
        return true;
    }

    /**
     * Sorts the enclosing buckets by a number of this node, if ClickHouse can.
     *
     * @param path the names that lead further down
     * @param offset where this node's needs begin among the statement's calculations
     */
    default Optional<SortKey> sortKey(List<String> path, @Nullable String property, boolean descending, int offset) {
        return Optional.empty();
    }

    /** Whether each log that passes the filter is counted in exactly one of this node's buckets. */
    default boolean partitions(Filter filter) {
        return false;
    }

    /** Builds the result within one enclosing bucket. */
    @FunctionalInterface
    interface Reader {
        Result read(Cell parent);
    }
}
