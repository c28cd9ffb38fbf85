package dev.logbridge.gateway.migration.shadow;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.gateway.http.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The report, for a terminal. */
public final class ReportText {
    private static final int LONGEST_NAME = 70;
    private static final int LONGEST_VALUE = 300;

    private ReportText() {}

    public static String of(JsonNode report) {
        var text = new StringBuilder();
        table(text, "Indices", report.path("patterns"));
        table(text, "Dashboard", report.path("dashboards"));
        table(text, "Shape", report.path("shapes"));
        for (JsonNode shape : report.path("shapes")) {
            for (JsonNode example : shape.path("examples")) {
                text.append("%s%n  at %s (%d times)%n"
                        .formatted(
                                safe(shape.path("name"), LONGEST_VALUE),
                                safe(example.path("path"), LONGEST_VALUE),
                                example.path("count").asLong()));
                for (String part : List.of("elasticsearch", "clickhouse", "request")) {
                    text.append("  %-14s %s%n".formatted(part + ":", safe(example.path(part), LONGEST_VALUE)));
                }
                text.append('\n');
            }
        }
        return text.toString();
    }

    private static void table(StringBuilder text, String heading, JsonNode groups) {
        if (groups.isEmpty()) {
            return;
        }
        var lines = new ArrayList<List<String>>();
        lines.add(List.of(
                "Match", "Compared", "Different", "Refused", "Unsettled", "Elasticsearch", "ClickHouse", heading));
        for (JsonNode group : groups) {
            JsonNode rate = group.path("match_rate");
            lines.add(List.of(
                    rate.isNumber()
                            ? String.format(Locale.ROOT, "%.1f%%", Math.floor(rate.asDouble() * 1000) / 10)
                            : "-",
                    group.path("compared").asText(),
                    group.path("different").asText(),
                    group.path("refused").asText(),
                    group.path("unsettled").asText(),
                    millis(group.at("/latency_ms/elasticsearch/median")),
                    millis(group.at("/latency_ms/clickhouse/median")),
                    safe(group.path("name"), LONGEST_NAME)));
        }
        text.append(Columns.align(lines)).append('\n');
    }

    private static String millis(JsonNode median) {
        return median.isNumber() ? String.format(Locale.ROOT, "%.1f ms", median.asDouble()) : "-";
    }

    /** Logs and requests must not get to drive the terminal. */
    private static String safe(JsonNode value, int longest) {
        String text = value.asText().replaceAll("\\p{Cc}", " ");
        return text.length() <= longest ? text : text.substring(0, longest) + "…";
    }
}
