package dev.logbridge.translator.mapping;

import dev.logbridge.platform.FieldType;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The field types of a mapping, and the meta fields that every index has. */
public enum FieldKind {
    KEYWORD(Family.KEYWORD, FieldType.STRING),
    CONSTANT_KEYWORD(Family.KEYWORD, FieldType.STRING),
    WILDCARD(Family.KEYWORD, FieldType.STRING),
    FLATTENED(Family.KEYWORD, FieldType.STRING),
    TEXT(Family.TEXT, FieldType.TOKENS),
    MATCH_ONLY_TEXT(Family.TEXT, FieldType.TOKENS),
    LONG(Family.WHOLE, FieldType.LONG),
    INTEGER(Family.WHOLE, FieldType.LONG),
    SHORT(Family.WHOLE, FieldType.LONG),
    BYTE(Family.WHOLE, FieldType.LONG),
    UNSIGNED_LONG(Family.WHOLE, FieldType.LONG),
    TOKEN_COUNT(Family.WHOLE, FieldType.LONG),
    DOUBLE(Family.FRACTION, FieldType.DOUBLE),
    FLOAT(Family.FRACTION, FieldType.FLOAT),
    HALF_FLOAT(Family.FRACTION, FieldType.FLOAT),
    SCALED_FLOAT(Family.FRACTION, FieldType.DOUBLE),
    BOOLEAN(Family.BOOLEAN, FieldType.BOOLEAN),
    DATE(Family.DATE, FieldType.TIME),
    DATE_NANOS(Family.DATE, FieldType.TIME_NANOS),
    IP(Family.IP, FieldType.IP),
    GEO_POINT(Family.GEO_POINT, FieldType.POINT),
    BINARY(Family.UNSEARCHABLE, FieldType.STRING),
    /** A type whose values stay in the source only. A search that uses such a field is refused. */
    OPAQUE(Family.UNSEARCHABLE, FieldType.STRING),
    ID(Family.KEYWORD, FieldType.STRING),
    INDEX(Family.KEYWORD, FieldType.STRING),
    TYPE(Family.KEYWORD, FieldType.STRING),
    TIER(Family.KEYWORD, FieldType.STRING);

    /** Kinds that queries treat alike. */
    public enum Family {
        KEYWORD,
        TEXT,
        WHOLE,
        FRACTION,
        BOOLEAN,
        DATE,
        IP,
        GEO_POINT,
        UNSEARCHABLE
    }

    private static final Set<String> OPAQUE_TYPES = Set.of(
            "aggregate_metric_double",
            "completion",
            "date_range",
            "dense_vector",
            "double_range",
            "float_range",
            "geo_shape",
            "histogram",
            "integer_range",
            "ip_range",
            "join",
            "long_range",
            "percolator",
            "point",
            "rank_feature",
            "rank_features",
            "shape",
            "sparse_vector",
            "version");

    private static final Map<String, FieldKind> DECLARABLE = Arrays.stream(values())
            .filter(kind -> kind != OPAQUE && !kind.isMeta())
            .collect(Collectors.toUnmodifiableMap(FieldKind::typeName, kind -> kind));

    private final Family family;
    private final FieldType storedAs;

    FieldKind(Family family, FieldType storedAs) {
        this.family = family;
        this.storedAs = storedAs;
    }

    /** The kind that a mapping's {@code type} names. */
    public static Optional<FieldKind> named(String typeName) {
        if (typeName.equals("search_as_you_type")) {
            return Optional.of(TEXT);
        }
        return OPAQUE_TYPES.contains(typeName) ? Optional.of(OPAQUE) : Optional.ofNullable(DECLARABLE.get(typeName));
    }

    public Family family() {
        return family;
    }

    public FieldType storedAs() {
        return storedAs;
    }

    public boolean isNumeric() {
        return family == Family.WHOLE || family == Family.FRACTION;
    }

    /** Whether a whole number is within the kind's range. */
    boolean holds(long value) {
        return switch (this) {
            case INTEGER -> value == (int) value;
            case SHORT -> value == (short) value;
            case BYTE -> value == (byte) value;
            case UNSIGNED_LONG -> value >= 0;
            default -> true;
        };
    }

    public boolean isMeta() {
        return compareTo(ID) >= 0;
    }

    public String typeName() {
        return (isMeta() ? "_" : "") + name().toLowerCase(Locale.ROOT);
    }
}
