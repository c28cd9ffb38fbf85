package dev.logbridge.platform;

/** The type of an expression's values. */
public enum ValueType {
    LONG,
    DOUBLE,
    STRING,
    BOOLEAN,
    IP
}
