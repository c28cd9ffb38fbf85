package dev.logbridge.dsl.query;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** A rule of an {@code intervals} query. A negative {@code maxGaps} is no limit. */
public sealed interface IntervalRule {
    record Match(String text, @Nullable String analyzer, boolean ordered, int maxGaps) implements IntervalRule {}

    record AllOf(List<IntervalRule> rules, boolean ordered, int maxGaps) implements IntervalRule {}

    record AnyOf(List<IntervalRule> rules) implements IntervalRule {}

    record Prefix(String prefix) implements IntervalRule {}

    record Wildcard(String pattern) implements IntervalRule {}

    record Fuzzy(String term, Fuzziness fuzziness, Expansion expansion) implements IntervalRule {}

    /** Reads the one key of the object that has not been read. */
    static IntervalRule parse(JsonObject holder) {
        SequencedMap<String, JsonValue> rules = holder.rest();
        if (rules.size() != 1) {
            throw holder.value().invalid("expected one interval rule but found " + rules.keySet());
        }
        String type = rules.firstEntry().getKey();
        JsonObject body = rules.firstEntry().getValue().object();
        body.refuse("filter", "use_field");
        if (!type.equals("match")) {
            body.refuse("analyzer");
        }
        IntervalRule rule = switch (type) {
            case "match" ->
                new Match(
                        body.require("query").text(),
                        Options.text(body, "analyzer"),
                        body.bool("ordered", false),
                        body.intValue("max_gaps", -1));
            case "all_of" -> new AllOf(parts(body), body.bool("ordered", false), body.intValue("max_gaps", -1));
            case "any_of" -> new AnyOf(parts(body));
            case "prefix" -> new Prefix(body.require("prefix").text());
            case "wildcard" -> new Wildcard(body.require("pattern").text());
            case "fuzzy" ->
                new Fuzzy(
                        body.require("term").text(),
                        Options.fuzziness(body).orElse(Fuzziness.AUTO),
                        new Expansion(
                                Options.atLeast(0, body, "prefix_length", 0),
                                Query.ALL_TERMS,
                                body.bool("transpositions", true)));
            default -> throw holder.value().invalid("Unknown interval type [" + type + "]");
        };
        body.finish();
        return rule;
    }

    private static List<IntervalRule> parts(JsonObject body) {
        return body.require("intervals").array().stream()
                .map(part -> parse(part.object()))
                .toList();
    }
}
