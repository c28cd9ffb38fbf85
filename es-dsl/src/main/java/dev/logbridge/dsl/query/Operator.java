package dev.logbridge.dsl.query;

public enum Operator {
    OR,
    AND
}
