package dev.logbridge.platform.query;

/** Functions that make the keys of buckets. */
public enum BucketFunction implements ScalarFunction {}
