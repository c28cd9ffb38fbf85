package dev.logbridge.platform;

/** How values are stored, and how a query asks to read them. One field may hold values of several types. */
public enum FieldType {
    STRING(ValueType.STRING),
    /** Analysed text. Its values are the tokens. */
    TOKENS(ValueType.STRING),
    LONG(ValueType.LONG),
    DOUBLE(ValueType.DOUBLE),
    /** Single precision, widened when read. */
    FLOAT(ValueType.DOUBLE),
    BOOLEAN(ValueType.BOOLEAN),
    /** Milliseconds since the epoch. */
    TIME(ValueType.LONG),
    /** Nanoseconds since the epoch. */
    TIME_NANOS(ValueType.LONG),
    IP(ValueType.IP),
    /** Latitude in the high 32 bits and longitude in the low 32, each quantised as Lucene does. */
    POINT(ValueType.LONG);

    private final ValueType valueType;

    FieldType(ValueType valueType) {
        this.valueType = valueType;
    }

    public ValueType valueType() {
        return valueType;
    }
}
