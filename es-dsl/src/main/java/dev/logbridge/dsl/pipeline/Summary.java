package dev.logbridge.dsl.pipeline;

import java.util.List;

/** What a sibling pipeline makes of its values. */
public sealed interface Summary {
    enum Simple implements Summary {
        AVG,
        SUM,
        MIN,
        MAX,
        STATS
    }

    record ExtendedStats(double sigma) implements Summary {}

    record Percentiles(List<Double> percents, boolean keyed) implements Summary {
        public Percentiles {
            percents = List.copyOf(percents);
        }
    }
}
