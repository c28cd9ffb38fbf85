package dev.logbridge.gateway.cli;

import dev.logbridge.gateway.importer.ImportOptions;
import dev.logbridge.gateway.importer.Importer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        sortOptions = false,
        description = "Loads NDJSON, bulk files, CSV or plain log lines, gzipped or not, into a running gateway.")
final class ImportCommand implements Callable<Integer> {
    @CommandLine.Spec
    private CommandLine.Model.@Nullable CommandSpec spec;

    @Parameters(paramLabel = "FILE", arity = "1..*")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--index", paramLabel = "NAME", description = "Where every log goes. Optional for bulk files.")
    private @Nullable String index;

    @CommandLine.Mixin
    private GatewayOptions gateway = new GatewayOptions();

    @Option(names = "--pipeline", paramLabel = "NAME", description = "An ingest pipeline to run on each log.")
    private @Nullable String pipeline;

    @Option(names = "--format", description = "ndjson, bulk, csv or lines. Default: by name and first line.")
    private ImportOptions.@Nullable Format format;

    @Option(names = "--encoding", description = "Default: ${DEFAULT-VALUE}.")
    private Charset encoding = StandardCharsets.UTF_8;

    @Option(names = "--skip-lines", paramLabel = "N", description = "Lines to pass over at the top of each file.")
    private int skipLines;

    @Option(names = "--delimiter", description = "CSV: the separator. Default: the commonest in the header.")
    private @Nullable Character delimiter;

    @Option(names = "--decimal", paramLabel = "MARK", description = "CSV: point or comma.")
    private ImportOptions.@Nullable DecimalMark decimalMark;

    @Option(names = "--date-format", paramLabel = "PATTERN", description = "CSV: such as 'dd/MM/yyyy HH:mm:ss'.")
    private @Nullable String dateFormat;

    @Option(names = "--text", paramLabel = "COLUMN", split = ",", description = "CSV: columns to keep as they stand.")
    private Set<String> textColumns = new HashSet<>();

    @Override
    public Integer call() {
        CommandLine command = Objects.requireNonNull(spec).commandLine();
        var importer = new Importer(options(command), command.getErr(), System.console() != null);
        Importer.Outcome outcome = importer.load(files);
        command.getOut()
                .printf(Locale.ROOT, "Loaded %,d logs. Problems: %,d.%n", outcome.loaded(), outcome.problems())
                .flush();
        return outcome.problems() == 0 ? 0 : 1;
    }

    private ImportOptions options(CommandLine command) {
        if (delimiter != null && "\"\r\n".indexOf(delimiter) >= 0) {
            throw new CommandLine.ParameterException(command, "--delimiter cannot be a quote or a line break");
        }
        try {
            return new ImportOptions(
                    gateway.url(),
                    gateway.credentials(),
                    gateway.trust(),
                    index,
                    pipeline,
                    format,
                    encoding,
                    skipLines,
                    delimiter,
                    decimalMark,
                    dates(command),
                    textColumns);
        } catch (IllegalArgumentException e) {
            throw new CommandLine.ParameterException(command, e.getMessage());
        }
    }

    /** Strict, so that 31 February is not read as the 28th. */
    private @Nullable DateTimeFormatter dates(CommandLine command) {
        try {
            return dateFormat == null
                    ? null
                    : new DateTimeFormatterBuilder()
                            .appendPattern(dateFormat)
                            .parseDefaulting(ChronoField.ERA, 1)
                            .toFormatter(Locale.ENGLISH)
                            .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw new CommandLine.ParameterException(command, "--date-format: " + e.getMessage());
        }
    }
}
