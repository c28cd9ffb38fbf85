package dev.logbridge.platform.columns;

/** A filter over segments. */
@FunctionalInterface
interface Sieve {
    Sieve ALL = (_, _) -> {};

    /** Removes the rows that fail. */
    void apply(Segment segment, RowSet rows);

    default RowSet passing(Segment segment, RowSet rows) {
        RowSet passing = rows.copy();
        apply(segment, passing);
        return passing;
    }

    default Sieve and(Sieve next) {
        return this == ALL
                ? next
                : next == ALL
                        ? this
                        : (segment, rows) -> {
                            apply(segment, rows);
                            next.apply(segment, rows);
                        };
    }
}
