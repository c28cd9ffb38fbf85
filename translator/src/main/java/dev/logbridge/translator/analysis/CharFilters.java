package dev.logbridge.translator.analysis;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.RequestException;
import java.io.Reader;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.lucene.analysis.charfilter.HTMLStripCharFilter;
import org.apache.lucene.analysis.charfilter.MappingCharFilter;
import org.apache.lucene.analysis.charfilter.NormalizeCharMap;
import org.apache.lucene.analysis.pattern.PatternReplaceCharFilter;

/** The character filters, by type. */
final class CharFilters {
    private CharFilters() {}

    static Part<Reader> create(String type, JsonObject options) {
        return switch (type) {
            case "html_strip" -> {
                Set<String> kept = Set.copyOf(Options.list(options, "escaped_tags"));
                yield new Part<>(input -> new HTMLStripCharFilter(input, kept), false);
            }
            case "mapping" -> {
                options.refuse("mappings_path");
                NormalizeCharMap rules = rules(Options.list(options.require("mappings")));
                yield new Part<>(input -> new MappingCharFilter(rules, input), true);
            }
            case "pattern_replace" -> {
                Pattern pattern =
                        Options.pattern(options, options.require("pattern").text());
                String replacement = Options.replacement(options, pattern);
                yield new Part<>(input -> new PatternReplaceCharFilter(pattern, replacement, input), true);
            }
            default -> throw RequestException.unsupported("the character filter [" + type + "]");
        };
    }

    private static NormalizeCharMap rules(List<String> rules) {
        var map = new NormalizeCharMap.Builder();
        for (String rule : rules) {
            int arrow = rule.lastIndexOf("=>");
            if (arrow < 0) {
                throw RequestException.illegalArgument("Invalid Mapping Rule : [" + rule + "]");
            }
            map.add(
                    Options.unescape(rule.substring(0, arrow).trim()),
                    Options.unescape(rule.substring(arrow + 2).trim()));
        }
        return map.build();
    }
}
