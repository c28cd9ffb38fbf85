package dev.logbridge.gateway.importer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** CSV with a header, whose names become the fields. */
final class CsvReader {
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');

    private final TextFile file;
    private final CsvCells cells;
    private final CSVFormat format;
    private final List<String> names;
    private final long headerLine;

    CsvReader(TextFile file, ImportOptions options) throws IOException {
        this.file = file;
        Character delimiter = options.delimiter();
        String header = nextLine(file);
        // Excel's way of naming the delimiter.
        if (header.matches("(?i)sep=.")) {
            delimiter = header.charAt(4);
            header = nextLine(file);
        }
        headerLine = file.number();
        file.encodingProblem(header).ifPresent(problem -> {
            throw new ImportException(problem);
        });
        format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter == null ? commonestDelimiter(header) : delimiter)
                .setIgnoreSurroundingSpaces(true)
                .get();
        cells = new CsvCells(options, format.getDelimiterString().equals(";"));
        try (CSVParser parser = CSVParser.parse(header, format)) {
            names = parser.iterator().next().stream().map(String::strip).toList();
        }
        checkNames(options.textColumns());
    }

    private static String nextLine(TextFile file) throws IOException {
        String line = file.next();
        while (line != null && line.chars().allMatch(c -> DELIMITERS.contains((char) c))) {
            line = file.next();
        }
        if (line == null) {
            throw new ImportException("there is no header");
        }
        return line;
    }

    private static char commonestDelimiter(String header) {
        String unquoted = header.replaceAll("\"[^\"]*\"", "");
        return Collections.max(
                DELIMITERS,
                Comparator.comparingLong(delimiter ->
                        unquoted.chars().filter(c -> c == delimiter).count()));
    }

    private void checkNames(Set<String> textColumns) {
        var seen = new HashSet<String>();
        for (String name : names) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw new ImportException("the header at line " + headerLine + " names [" + name + "] twice");
            }
            if (Timestamps.ISO.matcher(name).matches()) {
                throw new ImportException(
                        "line " + headerLine + " looks like data; add a header that names the fields");
            }
        }
        for (String column : textColumns) {
            if (!seen.contains(column)) {
                throw new ImportException("--text names [" + column + "], but the columns are " + names);
            }
        }
    }

    void readInto(Sink sink) throws IOException {
        CSVParser parser = CSVParser.parse(file.rest(), format);
        long line = headerLine + 1;
        try {
            for (CSVRecord row : parser) {
                if (!row.stream().allMatch(String::isBlank)) {
                    readRow(row, line, sink);
                }
                line = headerLine + parser.getCurrentLineNumber() + 1;
            }
        } catch (UncheckedIOException e) {
            // Past a broken quote there is no telling where rows begin.
            throw new ImportException("stopped at line " + line + ": "
                    + String.valueOf(e.getCause()).replaceAll("^\\S+: |\\(startline \\d+\\) | at line.*", ""));
        }
    }

    private void readRow(CSVRecord row, long line, Sink sink) {
        ObjectNode log = Json.MAPPER.createObjectNode();
        try {
            for (int i = 0; i < Math.max(row.size(), names.size()); i++) {
                String name = i < names.size() ? names.get(i) : "";
                String cell = i < row.size() ? row.get(i) : null;
                if (name.isEmpty() ? cell != null && !cell.isEmpty() : cell == null) {
                    throw new ImportException("column " + (i + 1) + " does not fit the header at line " + headerLine
                            + "; if that is not the header, use --skip-lines or --delimiter");
                }
                if (cell != null && !cell.isEmpty()) {
                    file.encodingProblem(cell).ifPresent(problem -> {
                        throw new ImportException(problem);
                    });
                    log.set(name, cells.value(name, cell));
                }
            }
        } catch (ImportException e) {
            sink.bad(line, String.valueOf(e.getMessage()));
            return;
        }
        sink.log(line, log.toString());
    }
}
