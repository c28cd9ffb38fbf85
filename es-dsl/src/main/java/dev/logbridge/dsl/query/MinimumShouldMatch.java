package dev.logbridge.dsl.query;

import java.util.ArrayList;
import java.util.List;

/** Rules such as {@code 2}, {@code -25%} or {@code 2<-1 5<80%}. The last one whose threshold is passed applies. */
public record MinimumShouldMatch(List<Rule> rules) {
    public MinimumShouldMatch {
        rules = List.copyOf(rules);
    }

    /** @param amount when negative, how many clauses may be missing */
    public record Rule(int above, int amount, boolean percent) {}

    static MinimumShouldMatch parse(String text) {
        if (!text.contains("<")) {
            return new MinimumShouldMatch(List.of(rule(-1, text.strip())));
        }
        var rules = new ArrayList<Rule>();
        for (String condition :
                text.strip().replaceAll("\\s+", " ").replaceAll(" ?< ?", "<").split(" ", -1)) {
            String[] sides = condition.split("<", -1);
            rules.add(rule(number(sides[0]), sides.length == 2 ? sides[1] : ""));
        }
        return new MinimumShouldMatch(rules);
    }

    private static Rule rule(int above, String amount) {
        boolean percent = amount.endsWith("%");
        return new Rule(above, number(percent ? amount.substring(0, amount.length() - 1) : amount), percent);
    }

    private static int number(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException _) {
            throw ShardFailure.of("failed to create query: [minimum_should_match] cannot hold [" + text + "]");
        }
    }

    /** May exceed the number of clauses, and then nothing matches. */
    public int of(int clauses) {
        int required = clauses;
        for (Rule rule : rules) {
            if (clauses <= rule.above()) {
                break;
            }
            // Single precision, because its rounding decides cases such as 10% of 30.
            float share = rule.percent() ? clauses * rule.amount() * (1 / 100f) : rule.amount();
            required = share < 0 ? clauses + (int) share : (int) share;
        }
        return Math.max(required, 0);
    }
}
