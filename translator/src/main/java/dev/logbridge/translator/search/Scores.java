package dev.logbridge.translator.search;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** There is no relevance: every hit scores 1, unless {@code indices_boost} gives its index another constant. */
record Scores(Map<Namespace, Float> boosts) {
    static final Scores EQUAL = new Scores(Map.of());

    float of(Namespace namespace) {
        return boosts.getOrDefault(namespace, 1f);
    }

    Expression expression() {
        var byBoost = new TreeMap<Float, Set<Namespace>>();
        boosts.forEach((namespace, boost) ->
                byBoost.computeIfAbsent(boost, _ -> new HashSet<>()).add(namespace));
        Expression score = constant(1f);
        for (Map.Entry<Float, Set<Namespace>> boost : byBoost.entrySet()) {
            score = new Expression.Choose(new Filter.InNamespaces(boost.getValue()), constant(boost.getKey()), score);
        }
        return score;
    }

    private static Expression constant(float score) {
        return new Expression.Constant(new Value.Real(score));
    }
}
