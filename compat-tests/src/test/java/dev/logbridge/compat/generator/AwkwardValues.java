package dev.logbridge.compat.generator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.compat.support.Fixtures;
import dev.logbridge.dsl.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Small pools of values per type, so that documents share them and requests hit them. */
final class AwkwardValues {
    private static final List<String> KEYWORDS = List.of(
            "",
            " ",
            "a",
            "A",
            "ab",
            "abc",
            "error",
            "Error",
            "warn",
            "info",
            "web-01",
            "web-02",
            "a b",
            "a*",
            "50%",
            "a_b",
            "it's",
            "say \"hi\"",
            "C:\\temp",
            "/api/v1",
            "café",
            "CAFÉ",
            "Привет",
            "日本語",
            "😀",
            "\uFFFD",
            "10",
            "9",
            "true",
            "null",
            "line\nbreak",
            "a-rather-long-keyword");
    private static final List<String> WORDS = List.of(
            "the",
            "quick",
            "Quick",
            "brown",
            "fox",
            "foxes",
            "error",
            "ERROR:",
            "errors",
            "failed",
            "to",
            "connect",
            "connection",
            "timed",
            "out",
            "sync",
            "async",
            "user_id=42",
            "12,649",
            "3.14",
            "10.0.0.1",
            "web-01",
            "it's",
            "a@b.com",
            "/api/v1/users",
            "café",
            "Привет",
            "日本語",
            "😀",
            "(x)",
            "--");
    private static final List<String> DAYLIGHT_SAVING_CHANGES =
            List.of("2024-03-10T08:00:00Z", "2024-03-31T01:00:00Z", "2024-10-27T01:00:00Z", "2024-11-03T07:00:00Z");

    private final Dice dice;
    private final Instant centre;

    AwkwardValues(Dice dice) {
        this.dice = dice;
        this.centre = Instant.parse(dice.pick(DAYLIGHT_SAVING_CHANGES));
    }

    List<JsonNode> of(String type) {
        int count = type.startsWith("date") || type.equals("text") ? 30 : dice.between(3, 12);
        return Stream.generate(() -> value(type))
                .limit(count)
                .map(Json.MAPPER::<JsonNode>valueToTree)
                .toList();
    }

    private Object value(String type) {
        return switch (type) {
            case "keyword" -> dice.pick(KEYWORDS);
            case "text" ->
                Stream.generate(() -> dice.pick(WORDS))
                        .limit(dice.between(0, 7))
                        .collect(Collectors.joining(" "));
            case "long" ->
                whole(9_007_199_254_740_993L, -9_007_199_254_740_993L, 4_294_967_296L, Long.MAX_VALUE, Long.MIN_VALUE);
            case "integer" -> whole(Integer.MAX_VALUE, Integer.MIN_VALUE, 16_777_217);
            case "short" -> whole(Short.MAX_VALUE, Short.MIN_VALUE);
            case "byte" -> whole(Byte.MAX_VALUE, Byte.MIN_VALUE);
            case "double" -> fraction(1e-9, 1e15, -1e15, 0.1, 0.30000000000000004);
            case "float", "scaled_float" -> fraction(0.1, 1e-5, 16_777_217.0, 2.675);
            case "half_float" -> fraction(0.1, 2049.0, 65_504.0);
            case "boolean" -> dice.<Object>oneOf(true, false, true, false, "true", "false");
            case "date" -> date(instant());
            case "date_nanos" ->
                instant().plusNanos(dice.oneOf(0, 1, 999_999, 123_456)).toString();
            case "ip" ->
                dice.oneOf(
                        "10.0.0.1",
                        "10.0.0.2",
                        "10.0.1.255",
                        "9.255.255.255",
                        "192.168.1.1",
                        "0.0.0.0",
                        "255.255.255.255",
                        "::1",
                        "2001:db8::1",
                        "2001:db8:0:1::ff",
                        "::ffff:10.0.0.1");
            case "geo_point" -> point(dice.between(-8900, 8900) / 100.0, dice.between(-17_900, 17_900) / 100.0);
            default -> throw new IllegalArgumentException("No values for the type " + type);
        };
    }

    private long whole(long... extremes) {
        return dice.chance(0.08) ? extremes[dice.between(0, extremes.length - 1)] : dice.between(-5, 40);
    }

    private double fraction(double... extremes) {
        return dice.chance(0.15) ? extremes[dice.between(0, extremes.length - 1)] : dice.between(-40, 400) / 8.0;
    }

    private Instant instant() {
        Instant step = centre.plus(Duration.ofMinutes(30L * dice.between(-8, 8) * dice.oneOf(1, 1, 6, 48)));
        return step.plusMillis(dice.oneOf(0, 0, -1, 1, dice.between(0, 1_800_000)));
    }

    private Object date(Instant instant) {
        return dice.<Object>oneOf(
                instant.toString(),
                instant.toString(),
                instant.toEpochMilli(),
                DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(instant.atOffset(ZoneOffset.ofHoursMinutes(5, 30))));
    }

    private Object point(double latitude, double longitude) {
        return dice.chance(0.5)
                ? latitude + "," + longitude
                : Fixtures.parse("{\"lat\":" + latitude + ",\"lon\":" + longitude + "}");
    }
}
