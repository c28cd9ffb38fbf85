package dev.logbridge.dsl.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The operators, and the functions of single values. */
public enum Operation {
    AND,
    OR,
    NOT,
    EQUAL,
    LESS,
    LESS_OR_EQUAL,
    IS_NULL,
    /** The value, and then the list. */
    IN,
    /** The pattern has been rewritten as Lucene's wildcard. */
    LIKE,
    RLIKE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    /** Pairs of a condition and a result, and then the fallback. */
    CASE,
    MOD(2, 2),
    MATCH(2, 3),
    QUERY(1, 2),
    COALESCE(1, Integer.MAX_VALUE, "IFNULL", "ISNULL", "NVL"),
    ABS(1, 1),
    FLOOR(1, 1),
    CEIL(1, 1, "CEILING"),
    ROUND(1, 2),
    SQRT(1, 1),
    LCASE(1, 1, "LOWER"),
    UCASE(1, 1, "UPPER"),
    CHAR_LENGTH(1, 1),
    CONCAT(2, 2),
    HISTOGRAM(2, 2),
    DATE_TRUNC(2, 2, "DATETRUNC"),
    NOW(0, 0),
    TODAY(0, 0, "CURDATE"),
    YEAR(1, 1),
    MONTH(1, 1, "MONTH_OF_YEAR"),
    DAY(1, 1, "DAY_OF_MONTH", "DAYOFMONTH", "DOM"),
    DAY_OF_YEAR(1, 1, "DAYOFYEAR", "DOY"),
    DAY_OF_WEEK(1, 1, "DAYOFWEEK", "DOW"),
    HOUR(1, 1, "HOUR_OF_DAY"),
    MINUTE(1, 1, "MINUTE_OF_HOUR"),
    SECOND(1, 1, "SECOND_OF_MINUTE");

    private final int fewest;
    private final int most;
    private final List<String> names;

    Operation() {
        fewest = 0;
        most = Integer.MAX_VALUE;
        names = List.of();
    }

    Operation(int fewest, int most, String... aliases) {
        this.fewest = fewest;
        this.most = most;
        names = Stream.concat(Stream.of(name()), Stream.of(aliases)).toList();
    }

    static Optional<Operation> function(String upperCaseName) {
        return Arrays.stream(values())
                .filter(each -> each.names.contains(upperCaseName))
                .findFirst();
    }

    boolean takes(int arguments) {
        return arguments >= fewest && arguments <= most;
    }

    public boolean isCondition() {
        return compareTo(RLIKE) <= 0 || this == MATCH || this == QUERY;
    }

    /** About how often working it out spells an argument. Nested calls multiply by it. */
    int repeats() {
        return switch (this) {
            case AND, OR, NOT, ADD, SUBTRACT, MULTIPLY, DIVIDE, MOD, CASE, COALESCE -> 1;
            case YEAR, MONTH, DAY, DAY_OF_YEAR, DAY_OF_WEEK, HOUR, MINUTE, SECOND, ROUND -> 8;
            default -> 4;
        };
    }
}
