package dev.logbridge.platform.query;

/** What scripts need beyond {@link BasicFunction}. */
public enum ScriptFunction implements ScalarFunction {}
