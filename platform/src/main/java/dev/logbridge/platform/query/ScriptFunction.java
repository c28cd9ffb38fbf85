package dev.logbridge.platform.query;

/** What scripts need beyond {@link BasicFunction}. Each gives what the Java operation of the same name gives. */
public enum ScriptFunction implements ScalarFunction {
    /** Keeps the low 32 bits of a whole number, with their sign. */
    WRAP_TO_INT,
    ROUND_TO_FLOAT,
    /** A double, then the least and greatest result. Rounds toward zero, and NaN gives 0. */
    TRUNCATE,
    /** The divisor is above 0. */
    FLOOR_DIVIDE,
    /** The divisor is above 0. */
    FLOOR_MODULO,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_RIGHT_UNSIGNED,

    CEIL,
    RINT,
    SIGNUM,
    CBRT,
    EXP,
    LOG,
    LOG10,
    LOG1P,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    ATAN2,
    HYPOT,
    POW,
    MIN,
    MAX,
    IS_NAN,
    IS_INFINITE,

    /** Lengths and positions in text count UTF-16 units. */
    LENGTH,
    INDEX_OF,
    LAST_INDEX_OF,
    /** Text, start and end. No result if they are out of range. */
    SUBSTRING,
    CONCAT,
    CONTAINS,
    STARTS_WITH,
    ENDS_WITH,
    REPLACE,
    TRIM,
    LOWER_CASE,
    UPPER_CASE,
    /** Text, a constant separator and an index, which counts from the end if negative. No result if out of range. */
    PIECE,
    COUNT_PIECES,
    /** A whole number that is not negative, and the least number of digits. */
    PAD_WITH_ZEROS,
    /** From a whole number or an address. */
    TO_TEXT,
    FLOAT_TO_TEXT,
    DOUBLE_TO_TEXT,
    /** The three parsers give no result for malformed text. */
    PARSE_LONG,
    PARSE_DOUBLE,
    PARSE_ADDRESS,

    /** The calendar functions take days since the epoch. */
    YEAR,
    MONTH,
    DAY_OF_MONTH,
    DAY_OF_YEAR,
    WEEK_OF_YEAR;

    /** Whether there is a result for all arguments. */
    public boolean isTotal() {
        return switch (this) {
            case SUBSTRING, PIECE, PARSE_LONG, PARSE_DOUBLE, PARSE_ADDRESS -> false;
            default -> true;
        };
    }

    /** The most times that the function's SQL spells out one argument. Nested calls multiply by it. */
    public int repeats() {
        return switch (this) {
            case FLOOR_DIVIDE, SIGNUM, MIN, MAX, PIECE, PAD_WITH_ZEROS -> 2;
            case INDEX_OF, YEAR -> 3;
            case LAST_INDEX_OF, SUBSTRING -> 4;
            default -> 1;
        };
    }
}
