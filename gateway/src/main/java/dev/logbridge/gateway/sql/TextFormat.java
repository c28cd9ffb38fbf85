package dev.logbridge.gateway.sql;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.translator.sql.SqlPage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows as CSV, TSV or a table for people. Only the first page has a header. */
record TextFormat(Kind kind, char delimiter, boolean header) {
    private static final int LEAST_WIDTH = 15;
    /** Longer cells are shown whole, but the others are not padded to match them. */
    private static final int MOST_PADDING = 200;

    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|\\s*[=+\\-@＝＋－＠]");
    private static final Pattern NO_HEADER = Pattern.compile("header\\s*=\\s*absent");

    enum Kind {
        CSV("text/csv"),
        TSV("text/tab-separated-values"),
        TXT("text/plain");

        private final String mediaType;

        Kind(String mediaType) {
            this.mediaType = mediaType;
        }
    }

    /** Empty for JSON and YAML. The {@code format} parameter wins over the {@code Accept} header. */
    static Optional<TextFormat> of(Request request) {
        String accept =
                request.header("accept").orElse("").toLowerCase(Locale.ROOT).strip();
        Optional<String> format = request.param("format");
        Optional<Kind> kind = Arrays.stream(Kind.values())
                .filter(each -> format.map(each.name()::equalsIgnoreCase).orElse(accept.startsWith(each.mediaType)))
                .findFirst();
        if (kind.isEmpty() && !List.of("json", "yaml").contains(format.orElse("json"))) {
            throw RequestException.illegalArgument(
                    "invalid format [" + format.orElse("") + "]: expected json, yaml, csv, tsv or txt");
        }
        String delimiter = request.param("delimiter", ",");
        if (request.param("delimiter").isPresent() && !kind.equals(Optional.of(Kind.CSV))) {
            throw RequestException.illegalArgument("the [delimiter] parameter is only for the csv format");
        }
        if (delimiter.length() != 1 || "\"\r\n\t".contains(delimiter)) {
            throw RequestException.illegalArgument("invalid [delimiter] [" + delimiter
                    + "]: expected one character other than a quote, a tab or a line break");
        }
        return kind.map(chosen -> new TextFormat(
                chosen, delimiter.charAt(0), !NO_HEADER.matcher(accept).find()));
    }

    String contentType() {
        return kind.mediaType + "; charset=UTF-8"
                + (kind == Kind.CSV ? "; header=" + (header ? "present" : "absent") : "");
    }

    String write(SqlPage page) {
        boolean hasHeader = header && page.isFirst();
        var lines = new ArrayList<List<String>>();
        if (hasHeader) {
            lines.add(page.columns().stream()
                    .map(column -> cell(column.name(), true))
                    .toList());
        }
        for (List<@Nullable String> row : page.texts()) {
            lines.add(IntStream.range(0, row.size())
                    .mapToObj(i -> cell(row.get(i), page.columns().get(i).type().isText()))
                    .toList());
        }
        return switch (kind) {
            case CSV -> join(lines, String.valueOf(delimiter), "\r\n");
            case TSV -> join(lines, "\t", "\n");
            case TXT -> table(lines, hasHeader);
        };
    }

    private String cell(@Nullable String text, boolean isText) {
        if (kind == Kind.TXT) {
            return text == null ? "null" : visible(text);
        }
        if (text == null) {
            return "";
        }
        // A spreadsheet runs a cell that starts like a formula, and shows one that starts with an apostrophe.
        String safe = isText && FORMULA.matcher(text).lookingAt() ? "'" + text : text;
        if (kind == Kind.TSV) {
            // A spreadsheet would take a leading quote away, and find what follows it.
            return (safe.startsWith("\"") ? "'" : "") + visible(safe.replace("\\", "\\\\"));
        }
        // A spreadsheet may split at any of these, whichever delimiter was meant.
        boolean quoted = safe.isEmpty() || safe.chars().anyMatch(c -> c == delimiter || "\",;\t\r\n".indexOf(c) >= 0);
        return quoted ? '"' + safe.replace("\"", "\"\"") + '"' : safe;
    }

    /** Control characters are spelt out, so that a log can neither break a line nor command a terminal. */
    private static String visible(String text) {
        var shown = new StringBuilder(text.length());
        for (char c : text.toCharArray()) {
            switch (c) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default ->
                    shown.append(
                            Character.isISOControl(c) ? "\\u" + HexFormat.of().toHexDigits(c) : String.valueOf(c));
            }
        }
        return shown.toString();
    }

    private static String join(List<List<String>> lines, String between, String end) {
        return lines.stream().map(line -> String.join(between, line) + end).collect(Collectors.joining());
    }

    private static String table(List<List<String>> lines, boolean hasHeader) {
        int[] widths = new int[lines.isEmpty() ? 0 : lines.getFirst().size()];
        Arrays.setAll(
                widths,
                i -> Math.clamp(
                        lines.stream()
                                .mapToInt(line -> line.get(i).length())
                                .max()
                                .orElse(0),
                        LEAST_WIDTH,
                        MOST_PADDING));
        var table = new StringBuilder();
        for (int row = 0; row < lines.size(); row++) {
            boolean isHeader = hasHeader && row == 0;
            for (int i = 0; i < widths.length; i++) {
                String cell = lines.get(row).get(i);
                int padding = Math.max(0, widths[i] - cell.length());
                int before = isHeader ? padding / 2 : 0;
                table.append(i > 0 ? "|" : "").repeat(' ', before).append(cell).repeat(' ', padding - before);
            }
            table.append('\n');
            if (isHeader) {
                table.append(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("+")))
                        .append('\n');
            }
        }
        return table.toString();
    }
}
