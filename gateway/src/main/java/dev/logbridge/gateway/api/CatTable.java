package dev.logbridge.gateway.api;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.Columns;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.translator.admin.ByteSizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The answer of a {@code _cat} API, as aligned text or as JSON. */
final class CatTable {
    static final List<String> PARAMS = List.of("v", "h", "s", "bytes", "help", "local", "time");

    /** A cell that is printed in the unit that the caller asks for. */
    record Size(long bytes) {}

    private final List<List<String>> columns;
    private final List<@Nullable Object[]> rows = new ArrayList<>();

    /** @param columns each a name and then any aliases, separated by commas */
    CatTable(String... columns) {
        this.columns =
                Arrays.stream(columns).map(names -> List.of(names.split(","))).toList();
    }

    /** @param cells text, numbers, {@link Size}s or nulls */
    CatTable row(@Nullable Object... cells) {
        if (cells.length != columns.size()) {
            throw new IllegalArgumentException("expected " + columns.size() + " cells but got " + cells.length);
        }
        rows.add(cells);
        return this;
    }

    Response respond(Request request) {
        if (request.bool("help", false)) {
            return aligned(columns.stream()
                    .map(names -> List.of(names.getFirst(), "|", String.join(",", names.subList(1, names.size()))))
                    .toList());
        }
        request.list("s").reversed().forEach(key -> rows.sort(order(key)));
        Map<String, Integer> shown = shownColumns(request.list("h"));
        String unit = request.param("bytes", "");
        boolean structured = request.param("format")
                .map(format -> format.equals("json") || format.equals("yaml"))
                .orElseGet(() -> request.header("accept").orElse("").matches("application/[^,]*json[^,]*"));
        return structured ? json(shown, unit) : text(shown, unit, request.bool("v", false));
    }

    private Response json(Map<String, Integer> shown, String unit) {
        return Response.of((json, _) -> {
            json.writeStartArray();
            for (@Nullable Object[] row : rows) {
                json.writeStartObject();
                for (Map.Entry<String, Integer> column : shown.entrySet()) {
                    Object cell = row[column.getValue()];
                    json.writeStringField(column.getKey(), cell == null ? null : print(cell, unit));
                }
                json.writeEndObject();
            }
            json.writeEndArray();
        });
    }

    private Response text(Map<String, Integer> shown, String unit, boolean withHeader) {
        var lines = new ArrayList<List<String>>();
        if (withHeader) {
            lines.add(List.copyOf(shown.keySet()));
        }
        for (@Nullable Object[] row : rows) {
            lines.add(shown.values().stream().map(i -> print(row[i], unit)).toList());
        }
        return aligned(lines);
    }

    private static Response aligned(List<List<String>> lines) {
        return Response.text(Columns.align(lines));
    }

    /** Column numbers by heading. As in Elasticsearch, a name that matches nothing is left out. */
    private Map<String, Integer> shownColumns(List<String> wanted) {
        var shown = new LinkedHashMap<String, Integer>();
        for (String name : wanted.isEmpty() ? List.of("*") : wanted) {
            for (int i = 0; i < columns.size(); i++) {
                String heading = columns.get(i).getFirst();
                if (columns.get(i).contains(name)) {
                    shown.put(name, i);
                } else if (name.endsWith("*") && heading.startsWith(name.substring(0, name.length() - 1))) {
                    shown.put(heading, i);
                }
            }
        }
        return shown;
    }

    private Comparator<@Nullable Object[]> order(String key) {
        String name = key.replaceFirst(":(asc|desc)$", "");
        int column = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).contains(name))
                .findFirst()
                .orElseThrow(
                        () -> RequestException.illegalArgument("Unable to sort by unknown sort key `" + name + "`"));
        Comparator<@Nullable Object[]> ascending = (left, right) -> compare(left[column], right[column]);
        return key.endsWith(":desc") ? ascending.reversed() : ascending;
    }

    private static int compare(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Size(long a) && right instanceof Size(long b)) {
            return Long.compare(a, b);
        }
        if (left instanceof Number a && right instanceof Number b) {
            return Double.compare(a.doubleValue(), b.doubleValue());
        }
        return print(left, "").compareTo(print(right, ""));
    }

    private static String print(@Nullable Object cell, String unit) {
        if (!(cell instanceof Size(long bytes))) {
            return Objects.toString(cell, "");
        }
        int asked = ByteSizes.UNITS.indexOf(unit.endsWith("b") || unit.isEmpty() ? unit : unit + "b");
        return asked >= 0 ? Long.toString(bytes >> (10 * asked)) : ByteSizes.readable(bytes);
    }
}
