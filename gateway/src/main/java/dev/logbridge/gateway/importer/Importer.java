package dev.logbridge.gateway.importer;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Loads files one after another. A bad line or a bad file is reported, and the rest are loaded. */
public final class Importer {
    public record Outcome(long loaded, long problems) {}

    private final ImportOptions options;
    private final Progress progress;

    public Importer(ImportOptions options, PrintWriter err, boolean terminal) {
        this.options = options;
        this.progress = new Progress(err, terminal);
    }

    public Outcome load(List<Path> files) {
        try (var client = new BulkClient(options)) {
            files.forEach(file -> load(file, client));
            if (progress.outcome().loaded() > 0) {
                client.refresh();
                noteTextTimes(client);
            }
        } catch (ImportException e) {
            progress.problem("refresh", String.valueOf(e.getMessage()));
        }
        progress.clear();
        return progress.outcome();
    }

    private void noteTextTimes(BulkClient client) {
        String index = options.index();
        if (index == null) {
            return;
        }
        for (String field : client.timeFieldsThatAreText()) {
            progress.note(
                    index,
                    "[" + field + "] is text and not a date, so no time filter can use it. Create the index with a"
                            + " date format for the field, or convert it with --pipeline or (CSV) --date-format");
        }
    }

    private void load(Path path, BulkClient client) {
        try (var file = new TextFile(path, options.encoding())) {
            double size = Math.max(1, Files.size(path));
            try (var sink = new Batcher(path.toString(), client, progress, () -> file.bytesRead() / size)) {
                read(path, file, sink);
            }
        } catch (NoSuchFileException _) {
            progress.problem(path.toString(), "no such file");
        } catch (IOException | UncheckedIOException e) {
            progress.problem(path.toString(), "cannot be read to its end: " + e);
        } catch (ImportException e) {
            progress.problem(path.toString(), String.valueOf(e.getMessage()));
        }
    }

    private void read(Path path, TextFile file, Sink sink) throws IOException {
        file.skip(options.skipLines());
        String first = file.peek();
        if (first == null) {
            return;
        }
        if (first.indexOf('\0') >= 0) {
            throw new ImportException(file.encodingProblem(first).orElseThrow() + "; a gzipped file must end in .gz");
        }
        ImportOptions.Format format =
                Objects.requireNonNullElseGet(options.format(), () -> formatOf(path, first.strip()));
        if (format != ImportOptions.Format.BULK && options.index() == null) {
            throw new ImportException("only a bulk file names its own indices; give --index");
        }
        switch (format) {
            case NDJSON -> LineReaders.ndjson(file, sink);
            case BULK -> LineReaders.bulk(file, options.index() != null, sink);
            case CSV -> new CsvReader(file, options).readInto(sink);
            case LINES -> LineReaders.plain(file, sink);
        }
    }

    private static ImportOptions.Format formatOf(Path path, String firstLine) {
        String name = path.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
        if (name.endsWith(".csv") || name.endsWith(".tsv")) {
            return ImportOptions.Format.CSV;
        }
        if (firstLine.equals("{") || firstLine.equals("[") || firstLine.startsWith("[{")) {
            throw new ImportException("this is one JSON value, not a log to a line. Convert it with `jq -c .`, or"
                    + " `jq -c '.[]'` for an array");
        }
        if (LineReaders.asAction(firstLine) != null) {
            return ImportOptions.Format.BULK;
        }
        boolean json = firstLine.startsWith("{") || name.endsWith("json") || name.endsWith(".jsonl");
        return json ? ImportOptions.Format.NDJSON : ImportOptions.Format.LINES;
    }
}
