package dev.logbridge.dsl.query;

import java.util.List;

public sealed interface GeoArea {
    /** Crosses the date line when {@code west} is above {@code east}. */
    record Box(double south, double west, double north, double east) implements GeoArea {}

    record Circle(GeoPoint centre, double meters) implements GeoArea {}

    /** The last corner repeats the first. */
    record Polygon(List<GeoPoint> corners) implements GeoArea {
        public Polygon {
            corners = List.copyOf(corners);
        }
    }
}
