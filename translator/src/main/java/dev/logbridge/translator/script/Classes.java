package dev.logbridge.translator.script;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Locale;

/** The static members of the classes that scripts may name. */
final class Classes {
    private Classes() {}

    /** By convention only classes start with a capital, and a variable of the same name comes first. */
    static boolean isClass(String name) {
        return Character.isUpperCase(name.charAt(0));
    }

    static Object constant(String owner, String name) {
        return switch (owner + "." + name) {
            case "Math.PI" -> Math.PI;
            case "Math.E" -> Math.E;
            case "Integer.MAX_VALUE" -> Integer.MAX_VALUE;
            case "Integer.MIN_VALUE" -> Integer.MIN_VALUE;
            case "Long.MAX_VALUE" -> Long.MAX_VALUE;
            case "Long.MIN_VALUE" -> Long.MIN_VALUE;
            case "Double.MAX_VALUE" -> Double.MAX_VALUE;
            case "Double.MIN_VALUE" -> Double.MIN_VALUE;
            case "Double.NaN" -> Double.NaN;
            case "Double.POSITIVE_INFINITY" -> Double.POSITIVE_INFINITY;
            case "Double.NEGATIVE_INFINITY" -> Double.NEGATIVE_INFINITY;
            case "ZoneOffset.UTC" -> ZoneOffset.UTC;
            case "Locale.ROOT" -> Locale.ROOT;
            case "Locale.ENGLISH", "Locale.US" -> Locale.ENGLISH;
            case "DateTimeFormatter.ISO_LOCAL_DATE" -> new TimeMethods.Layout("uuuu-MM-dd");
            default ->
                switch (owner) {
                    case "ChronoUnit" -> ChronoUnit.valueOf(name);
                    case "ChronoField" -> ChronoField.valueOf(name);
                    case "TextStyle" -> TextStyle.valueOf(name);
                    case "DayOfWeek" -> DayOfWeek.valueOf(name);
                    case "Month" -> Month.valueOf(name);
                    default -> throw Fault.unsupported("[" + owner + "." + name + "]");
                };
        };
    }

    static Object call(String owner, String name, Arguments arguments) {
        if (owner.equals("MovingFunctions")) {
            return MovingFunctions.call(name, arguments);
        }
        return switch (owner + "." + arguments.signature(name)) {
            case "Math.abs/1" -> Math.abs(arguments.number(0));
            case "Math.ceil/1" -> Math.ceil(arguments.number(0));
            case "Math.floor/1" -> Math.floor(arguments.number(0));
            case "Math.rint/1" -> Math.rint(arguments.number(0));
            case "Math.round/1" -> Math.round(arguments.number(0));
            case "Math.signum/1" -> Math.signum(arguments.number(0));
            case "Math.sqrt/1" -> Math.sqrt(arguments.number(0));
            case "Math.cbrt/1" -> Math.cbrt(arguments.number(0));
            case "Math.exp/1" -> Math.exp(arguments.number(0));
            case "Math.log/1" -> Math.log(arguments.number(0));
            case "Math.log10/1" -> Math.log10(arguments.number(0));
            case "Math.log1p/1" -> Math.log1p(arguments.number(0));
            case "Math.sin/1" -> Math.sin(arguments.number(0));
            case "Math.cos/1" -> Math.cos(arguments.number(0));
            case "Math.tan/1" -> Math.tan(arguments.number(0));
            case "Math.asin/1" -> Math.asin(arguments.number(0));
            case "Math.acos/1" -> Math.acos(arguments.number(0));
            case "Math.atan/1" -> Math.atan(arguments.number(0));
            case "Math.toRadians/1" -> Math.toRadians(arguments.number(0));
            case "Math.toDegrees/1" -> Math.toDegrees(arguments.number(0));
            case "Math.atan2/2" -> Math.atan2(arguments.number(0), arguments.number(1));
            case "Math.hypot/2" -> Math.hypot(arguments.number(0), arguments.number(1));
            case "Math.pow/2" -> Math.pow(arguments.number(0), arguments.number(1));
            case "Math.min/2" -> Math.min(arguments.number(0), arguments.number(1));
            case "Math.max/2" -> Math.max(arguments.number(0), arguments.number(1));
            case "Double.isNaN/1" -> Double.isNaN(arguments.number(0));
            case "Double.isInfinite/1" -> Double.isInfinite(arguments.number(0));
            case "Double.isFinite/1" -> Double.isFinite(arguments.number(0));
            case "Integer.parseInt/1" -> Integer.parseInt(arguments.text(0));
            case "Long.parseLong/1" -> Long.parseLong(arguments.text(0));
            case "Float.parseFloat/1" -> Float.parseFloat(arguments.text(0));
            case "Double.parseDouble/1" -> Double.parseDouble(arguments.text(0));
            case "Boolean.parseBoolean/1" -> Boolean.parseBoolean(arguments.text(0));
            case "String.valueOf/1" -> String.valueOf(arguments.any(0));
            case "Integer.toString/1" -> Integer.toString(arguments.index(0));
            case "Long.toString/1" -> Long.toString(arguments.whole(0));
            case "Double.toString/1" -> Double.toString(arguments.number(0));
            case "Collections.singleton/1" -> Collections.singleton(arguments.any(0));
            case "Collections.singletonList/1" -> Collections.singletonList(arguments.any(0));
            case "Instant.parse/1" -> Instant.parse(arguments.text(0));
            case "Instant.ofEpochMilli/1" -> Instant.ofEpochMilli(arguments.whole(0));
            case "Instant.ofEpochSecond/1" -> Instant.ofEpochSecond(arguments.whole(0));
            case "ZonedDateTime.parse/1" -> ZonedDateTime.parse(arguments.text(0));
            case "ZonedDateTime.ofInstant/2" -> arguments.as(Instant.class, 0).atZone(arguments.as(ZoneId.class, 1));
            case "ZoneId.of/1", "ZoneOffset.of/1" -> ZoneId.of(arguments.text(0));
            case "ZoneOffset.ofHours/1" -> ZoneOffset.ofHours(arguments.index(0));
            case "DateTimeFormatter.ofPattern/1" -> new TimeMethods.Layout(arguments.text(0));
            default -> throw unsupported(owner, name, arguments.values().size());
        };
    }

    static Fault unsupported(String owner, String name, int arity) {
        return Fault.unsupported("the method [" + owner + "." + name + "/" + arity + "]");
    }
}
