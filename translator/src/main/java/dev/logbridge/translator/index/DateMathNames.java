package dev.logbridge.translator.index;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.dsl.time.DateMath;
import dev.logbridge.dsl.time.Zones;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Resolves index names such as {@code <logs-{now/d{yyyy.MM.dd|+02:00}}>}. */
final class DateMathNames {
    private static final String DEFAULT_FORMAT = "uuuu.MM.dd";
    /** An escaped character, a placeholder with an optional format and zone, or a brace that is neither. */
    private static final Pattern PART =
            Pattern.compile("\\\\(.)|\\{([^{}]++)(?:\\{([^{}|]*+)(?:\\|([^{}]*+))?})?}|[{}]");

    private DateMathNames() {}

    static String resolve(String name, long now) {
        if (name.length() < 2 || !name.startsWith("<") || !name.endsWith(">")) {
            return name;
        }
        String inner = name.substring(1, name.length() - 1);
        return PART.matcher(inner).replaceAll(part -> {
            if (part.group(1) != null) {
                return Matcher.quoteReplacement(part.group(1));
            }
            if (part.group(2) == null) {
                throw new RequestException(
                        400,
                        "parse_exception",
                        "invalid dynamic name expression [" + inner + "]. invalid character at position ["
                                + part.start() + "]");
            }
            DateFormat format = DateFormat.of(part.group(3) == null ? DEFAULT_FORMAT : part.group(3));
            ZoneId zone = part.group(4) == null ? ZoneOffset.UTC : Zones.parse(part.group(4));
            return Matcher.quoteReplacement(format.format(
                    DateMath.evaluate(part.group(2), format, Instant.ofEpochMilli(now), zone, false), zone));
        });
    }
}
