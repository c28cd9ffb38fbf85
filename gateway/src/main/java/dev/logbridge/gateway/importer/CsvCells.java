package dev.logbridge.gateway.importer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Gives a cell its JSON type. One that could mean two things fails its row, with the option that settles it. */
record CsvCells(ImportOptions options, boolean semicolons) {
    private static final int LONGEST_VALUE = 64;

    /** A leading zero, more digits than a long holds, or the look of hex (12e4), makes it an identifier. */
    private static final Pattern NUMBER =
            Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d{1,30}([eE][+-]?\\d\\d?)?|[eE][+-]\\d\\d?)?");

    private static final Pattern WITH_COMMA =
            Pattern.compile("-?(\\d[\\d.]{0,30},\\d{1,30}|\\d{1,3}(,\\d{3}){1,6}(\\.\\d{1,30})?)");
    private static final Pattern GROUPED = Pattern.compile("-?[1-9]\\d{0,2}(,\\d{3}){1,6}(\\.\\d{1,30})?");
    private static final Pattern SPACED = Pattern.compile("-?[1-9]\\d{0,2}(\\h\\d{3}){1,6}([.,]\\d{1,30})?");
    /** Where cells are parted by semicolons, a point often groups thousands. */
    private static final Pattern POINT_BEFORE_THREE = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

    private static final Pattern LOCAL_DATE =
            Pattern.compile("(\\d\\d?[./-]\\d\\d?[./-](19|20)\\d\\d|\\d\\d?/\\d\\d?/\\d\\d)(,? \\d\\d?:.{2,20})?");

    JsonNode value(String column, String cell) {
        if (options.textColumns().contains(column)) {
            return TextNode.valueOf(cell);
        }
        if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
            return BooleanNode.valueOf(Boolean.parseBoolean(cell));
        }
        if (options.dateFormat() == null && !mayBeNumberOrDate(cell)) {
            return TextNode.valueOf(cell);
        }
        return date(column, cell).or(() -> number(column, cell)).orElseGet(() -> TextNode.valueOf(cell));
    }

    /** Spares most text the patterns, which are the main cost of a row. */
    private static boolean mayBeNumberOrDate(String cell) {
        char last = cell.charAt(cell.length() - 1);
        boolean startsAsNumber = Character.isDigit(cell.charAt(0)) || cell.charAt(0) == '-';
        return cell.length() <= LONGEST_VALUE && (startsAsNumber || (Character.isDigit(last) && cell.contains(", ")));
    }

    private Optional<JsonNode> date(String column, String cell) {
        DateTimeFormatter format = options.dateFormat();
        Optional<String> declared = format == null ? Optional.empty() : Timestamps.parse(format, cell);
        if (declared.isEmpty() && LOCAL_DATE.matcher(cell).matches()) {
            throw ambiguous(column, cell, "give its pattern with --date-format, such as 'dd/MM/yyyy HH:mm:ss'");
        }
        Matcher iso = Timestamps.ISO.matcher(cell);
        return declared.or(() -> iso.matches() ? Optional.of(Timestamps.strict(iso)) : Optional.empty())
                .or(() -> Timestamps.withMonthName(cell))
                .map(TextNode::valueOf);
    }

    private Optional<JsonNode> number(String column, String cell) {
        boolean spaced = SPACED.matcher(cell).matches();
        if (options.decimalMark() == null && (spaced || hasDoubtfulMark(cell))) {
            throw ambiguous(column, cell, "say which mark starts a fraction with --decimal point or --decimal comma");
        }
        String digits = spaced ? cell.replaceAll("\\h", "") : cell;
        String withPoint = options.decimalMark() == ImportOptions.DecimalMark.COMMA
                ? digits.replace('.', '\0').replace(',', '.').replace('\0', ',')
                : digits;
        String plain = GROUPED.matcher(withPoint).matches() ? withPoint.replace(",", "") : withPoint;
        return NUMBER.matcher(plain).matches() ? Optional.of(new DecimalNode(new BigDecimal(plain))) : Optional.empty();
    }

    private boolean hasDoubtfulMark(String cell) {
        return WITH_COMMA.matcher(cell).matches()
                || (semicolons && POINT_BEFORE_THREE.matcher(cell).matches());
    }

    private static ImportException ambiguous(String column, String cell, String fix) {
        return new ImportException(
                "[" + cell + "] in column [" + column + "] is ambiguous: " + fix + ", or keep it with --text");
    }
}
