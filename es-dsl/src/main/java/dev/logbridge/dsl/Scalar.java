package dev.logbridge.dsl;

/** A value as a request wrote it, before any field has given it a type. */
public sealed interface Scalar {
    /** The value as Elasticsearch prints it when a field wants text. */
    String text();

    record Text(String text) implements Scalar {}

    record Whole(long value) implements Scalar {
        @Override
        public String text() {
            return Long.toString(value);
        }
    }

    record Fraction(double value) implements Scalar {
        @Override
        public String text() {
            return Double.toString(value);
        }
    }

    record Bool(boolean value) implements Scalar {
        @Override
        public String text() {
            return Boolean.toString(value);
        }
    }
}
