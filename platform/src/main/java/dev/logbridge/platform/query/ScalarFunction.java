package dev.logbridge.platform.query;

/** A function from single values to a single value. */
public sealed interface ScalarFunction permits BasicFunction, ScriptFunction, GeoFunction, BucketFunction {
    String name();
}
