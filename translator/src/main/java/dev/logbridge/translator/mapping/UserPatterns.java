package dev.logbridge.translator.mapping;

import dev.logbridge.dsl.RequestException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Java regular expressions from mappings and analysis settings. */
final class UserPatterns {
    private UserPatterns() {}

    static Pattern compile(String regex, int flags) {
        try {
            return Pattern.compile(regex, flags);
        } catch (PatternSyntaxException e) {
            throw RequestException.illegalArgument("Pattern [" + regex + "] is invalid: " + e.getDescription());
        }
    }

    static Predicate<String> matcher(String regex) {
        return compile(regex, 0).asMatchPredicate();
    }
}
