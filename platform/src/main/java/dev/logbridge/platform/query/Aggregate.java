package dev.logbridge.platform.query;

import java.util.List;
import java.util.function.LongToDoubleFunction;

/** What a calculation computes. All but {@code Count} read every value of their input, repeats included. */
public sealed interface Aggregate {
    /** Logs, or nested elements. Gives a {@code Whole}. */
    record Count() implements Aggregate {}

    /** Gives a {@code Whole}. */
    record ValueCount(Expression input) implements Aggregate {}

    /** Gives a value of the input's type, or {@code None}. */
    record Min(Expression input) implements Aggregate {}

    /** Gives a value of the input's type, or {@code None}. */
    record Max(Expression input) implements Aggregate {}

    /** Gives a {@code Real}, which is 0 for no values. */
    record Sum(Expression input) implements Aggregate {}

    /** Gives a {@code Real}, or {@code None}. */
    record Average(Expression input) implements Aggregate {}

    /** Gives a {@code Whole}: exact up to {@code exactUpTo} (at most 40,000), and within about 0.2% beyond. */
    record DistinctCount(Expression input, int exactUpTo) implements Aggregate {}

    /**
     * Gives {@code Many} of {@code Real}, one per level, or an empty list. Level q lies at position n·q − ½ of the
     * sorted values, between neighbours if need be. Past {@link #FEW_VALUES} it lies at (n − 1)·q, which is less than one
     * place away and is what ClickHouse can find without sorting.
     */
    record Quantiles(Expression input, List<Double> levels) implements Aggregate {
        public static final int FEW_VALUES = 1000;

        public Quantiles {
            levels = List.copyOf(levels);
            if (levels.isEmpty() || !levels.stream().allMatch(level -> level >= 0 && level <= 1)) {
                throw new IllegalArgumentException("quantile levels must lie between 0 and 1: " + levels);
            }
        }

        /** One level of {@code count} values, given the value at each rank from 0. */
        public static double at(double level, long count, LongToDoubleFunction atRank) {
            double position = count > FEW_VALUES ? level * (count - 1) : Math.clamp(level * count - 0.5, 0, count - 1);
            double below = atRank.applyAsDouble((long) position);
            double weight = position - Math.floor(position);
            double above = weight == 0 ? below : atRank.applyAsDouble((long) position + 1);
            return below == above ? below : below * (1 - weight) + above * weight;
        }
    }
}
