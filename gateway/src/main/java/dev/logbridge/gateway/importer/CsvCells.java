package dev.logbridge.gateway.importer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives a cell its JSON type. One that could mean two things fails its row, with the option that settles it. */
record CsvCells(ImportOptions options) {
    /** A leading zero, more digits than a long holds, or the look of hex (12e4), makes it an identifier. */
    private static final Pattern NUMBER =
            Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d{1,30}([eE][+-]?\\d\\d?)?|[eE][+-]\\d\\d?)?");

    private static final Pattern WITH_COMMA =
            Pattern.compile("-?(\\d[\\d.]{0,30},\\d{1,30}|\\d{1,3}(,\\d{3}){1,6}(\\.\\d{1,30})?)");
    private static final Pattern GROUPED = Pattern.compile("-?[1-9]\\d{0,2}(,\\d{3}){1,6}(\\.\\d{1,30})?");
    private static final Pattern SPACED = Pattern.compile("-?[1-9]\\d{0,2}(\\h\\d{3}){1,6}([.,]\\d{1,30})?");
    private static final Pattern LOCAL_DATE =
            Pattern.compile("(\\d\\d?[./-]\\d\\d?[./-](19|20)\\d\\d|\\d\\d?/\\d\\d?/\\d\\d)(,? \\d\\d?:.{2,20})?");

    JsonNode value(String column, String cell) {
        if (options.textColumns().contains(column)) {
            return TextNode.valueOf(cell);
        }
        if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
            return BooleanNode.valueOf(Boolean.parseBoolean(cell));
        }
        return date(column, cell).or(() -> number(column, cell)).orElseGet(() -> TextNode.valueOf(cell));
    }

    private Optional<JsonNode> date(String column, String cell) {
        DateTimeFormatter format = options.dateFormat();
        Optional<String> declared = format == null ? Optional.empty() : parse(format, cell);
        if (declared.isEmpty() && LOCAL_DATE.matcher(cell).matches()) {
            throw ambiguous(column, cell, "give its pattern with --date-format, such as 'dd/MM/yyyy HH:mm:ss'");
        }
        Matcher iso = Timestamps.ISO.matcher(cell);
        return declared.or(() -> iso.matches() ? Optional.of(Timestamps.strict(iso)) : Optional.empty())
                .map(TextNode::valueOf);
    }

    private static Optional<String> parse(DateTimeFormatter format, String cell) {
        try {
            TemporalAccessor time = format.parseBest(cell, Instant::from, LocalDateTime::from, LocalDate::from);
            return Optional.of(time.toString());
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }

    private Optional<JsonNode> number(String column, String cell) {
        boolean spaced = SPACED.matcher(cell).matches();
        if (options.decimalMark() == null && (spaced || WITH_COMMA.matcher(cell).matches())) {
            throw ambiguous(column, cell, "say which mark starts a fraction with --decimal point or --decimal comma");
        }
        String digits = spaced ? cell.replaceAll("\\h", "") : cell;
        String withPoint = options.decimalMark() == ImportOptions.DecimalMark.COMMA
                ? digits.replace('.', '\0').replace(',', '.').replace('\0', ',')
                : digits;
        String plain = GROUPED.matcher(withPoint).matches() ? withPoint.replace(",", "") : withPoint;
        return NUMBER.matcher(plain).matches() ? Optional.of(new DecimalNode(new BigDecimal(plain))) : Optional.empty();
    }

    private static ImportException ambiguous(String column, String cell, String fix) {
        return new ImportException(
                "[" + cell + "] in column [" + column + "] is ambiguous: " + fix + ", or keep it with --text");
    }
}
