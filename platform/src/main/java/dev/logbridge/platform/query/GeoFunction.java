package dev.logbridge.platform.query;

/** Functions of points, for filters and sorts. */
public enum GeoFunction implements ScalarFunction {}
