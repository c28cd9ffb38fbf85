package dev.logbridge.platform.query;

/** An aggregate over those logs of a group that pass its own filter. */
public record Calculation(Aggregate aggregate, Filter filter) {
    public static final Calculation COUNT = of(new Aggregate.Count());

    public static Calculation of(Aggregate aggregate) {
        return new Calculation(aggregate, Filter.ALL);
    }
}
