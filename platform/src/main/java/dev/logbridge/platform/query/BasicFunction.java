package dev.logbridge.platform.query;

/** Arithmetic and comparison. Arguments have one type; whole numbers wrap around on overflow. */
public enum BasicFunction implements ScalarFunction {
    ADD,
    SUBTRACT,
    MULTIPLY,
    /** Whole numbers round toward zero, and fail the query on a zero divisor. */
    DIVIDE,
    /** The sign is the dividend's. */
    REMAINDER,
    FLOOR,
    ABS,
    SQRT,
    EQUAL,
    LESS,
    LESS_OR_EQUAL,
    /** From a number or a boolean. */
    TO_DOUBLE,
    /** From a finite number, rounding toward zero, or from a boolean. */
    TO_LONG,
    /** A number that is not negative, spread evenly and always the same for the same arguments of any types. */
    HASH
}
