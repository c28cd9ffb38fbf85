package dev.logbridge.dsl.pipeline;

/** What one pipeline aggregation computes. */
public interface Pipeline {}
