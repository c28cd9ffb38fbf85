package dev.logbridge.dsl.query;

import dev.logbridge.dsl.RequestException;
import java.util.Arrays;
import java.util.List;

/** In the order that suffixes are tried, so that {@code nmi} comes before {@code mi}, and {@code m} last. */
public enum DistanceUnit {
    INCH(0.0254, "in", "inch"),
    YARD(0.9144, "yd", "yards"),
    FEET(0.3048, "ft", "feet"),
    KILOMETERS(1000, "km", "kilometers"),
    NAUTICAL_MILES(1852, "NM", "nmi", "nauticalmiles"),
    MILLIMETERS(0.001, "mm", "millimeters"),
    CENTIMETERS(0.01, "cm", "centimeters"),
    MILES(1609.344, "mi", "miles"),
    METERS(1, "m", "meters");

    private final double meters;
    private final List<String> names;

    DistanceUnit(double meters, String... names) {
        this.meters = meters;
        this.names = List.of(names);
    }

    public double meters() {
        return meters;
    }

    public static DistanceUnit parse(String name) {
        return Arrays.stream(values())
                .filter(unit -> unit.names.contains(name))
                .findFirst()
                .orElseThrow(() -> RequestException.illegalArgument("No distance unit match [" + name + "]"));
    }

    /** Reads a distance such as {@code 12km}. A bare number is in the given unit. */
    public static double toMeters(String distance, DistanceUnit fallback) {
        try {
            for (DistanceUnit unit : values()) {
                for (String name : unit.names) {
                    if (distance.endsWith(name)) {
                        return Double.parseDouble(distance.substring(0, distance.length() - name.length()))
                                * unit.meters;
                    }
                }
            }
            return Double.parseDouble(distance) * fallback.meters;
        } catch (NumberFormatException _) {
            throw new RequestException(400, "number_format_exception", "[" + distance + "] is not a distance");
        }
    }
}
