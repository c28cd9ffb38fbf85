package dev.logbridge.translator.script;

import static dev.logbridge.translator.script.Expressions.constant;
import static dev.logbridge.translator.script.Expressions.text;

import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.ScriptFunction;
import dev.logbridge.translator.script.Symbol.Moment;
import dev.logbridge.translator.script.Symbol.Named;
import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Prints times that differ from log to log, by the common letters of {@code DateTimeFormatter}'s patterns. */
final class TimeLayouts {
    private static final Pattern PART = Pattern.compile("'([^']*)'|([a-zA-Z\\[\\]'])\\2*+|[^a-zA-Z\\[\\]']+");

    private TimeLayouts() {}

    static Expression iso(Moment moment) {
        if (moment.nanos()) {
            throw Fault.unsupported("turning a [date_nanos] value into a string");
        }
        return format(moment, "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'");
    }

    static Expression format(Moment moment, String pattern) {
        var parts = new ArrayList<>(List.of(constant("")));
        Matcher part = PART.matcher(pattern);
        while (part.find()) {
            String quoted = part.group(1);
            if (quoted != null) {
                parts.add(constant(quoted.isEmpty() ? "'" : quoted));
            } else {
                parts.add(part.group(2) == null ? constant(part.group()) : field(moment, part.group()));
            }
        }
        return parts.size() == 1
                ? parts.getFirst()
                : new Expression.Call(ScriptFunction.CONCAT, parts, ValueType.STRING);
    }

    static Expression displayName(Named named, TextStyle style, Locale locale) {
        return name(
                named,
                constant -> constant instanceof Month month
                        ? month.getDisplayName(style, locale)
                        : ((DayOfWeek) constant).getDisplayName(style, locale));
    }

    static Expression name(Named named, Function<Enum<?>, String> naming) {
        String names = named.constants().stream().map(naming).collect(Collectors.joining("|", "|", ""));
        return Expressions.certain(text(ScriptFunction.PIECE, constant(names), constant("|"), named.number()));
    }

    private static Expression field(Moment moment, String letters) {
        Function<ChronoField, Expression> digits = field -> padded(CompiledTime.field(moment, field), letters.length());
        return switch (letters) {
            case "y", "yyyy", "u", "uuuu" -> digits.apply(ChronoField.YEAR);
            case "yy", "uu" -> padded(CompiledTime.floorModulo(CompiledTime.field(moment, ChronoField.YEAR), 100), 2);
            case "M", "MM" -> digits.apply(ChronoField.MONTH_OF_YEAR);
            case "MMM" -> displayName(CompiledTime.month(moment), TextStyle.SHORT, Locale.ENGLISH);
            case "MMMM" -> displayName(CompiledTime.month(moment), TextStyle.FULL, Locale.ENGLISH);
            case "d", "dd" -> digits.apply(ChronoField.DAY_OF_MONTH);
            case "D", "DD", "DDD" -> digits.apply(ChronoField.DAY_OF_YEAR);
            case "E", "EE", "EEE" -> displayName(CompiledTime.weekday(moment), TextStyle.SHORT, Locale.ENGLISH);
            case "EEEE" -> displayName(CompiledTime.weekday(moment), TextStyle.FULL, Locale.ENGLISH);
            case "H", "HH" -> digits.apply(ChronoField.HOUR_OF_DAY);
            case "h", "hh" -> digits.apply(ChronoField.CLOCK_HOUR_OF_AMPM);
            case "m", "mm" -> digits.apply(ChronoField.MINUTE_OF_HOUR);
            case "s", "ss" -> digits.apply(ChronoField.SECOND_OF_MINUTE);
            case "SSS" -> digits.apply(ChronoField.MILLI_OF_SECOND);
            case "a" ->
                Expressions.certain(text(
                        ScriptFunction.PIECE,
                        constant("AM|PM"),
                        constant("|"),
                        CompiledTime.field(moment, ChronoField.AMPM_OF_DAY)));
            default -> throw Fault.unsupported("[" + letters + "] in a date pattern");
        };
    }

    private static Expression padded(Expression number, int width) {
        return text(ScriptFunction.PAD_WITH_ZEROS, number, constant(width));
    }
}
