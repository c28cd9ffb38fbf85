package dev.logbridge.translator.query;

import dev.logbridge.dsl.query.MinimumShouldMatch;
import dev.logbridge.dsl.query.Operator;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.dsl.query.ShardFailure;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.lucene.search.BooleanClause.Occur;
import org.jspecify.annotations.Nullable;

/**
 * A filter that still has the shape of Lucene's query. The shape matters until the end of a text query, because
 * {@code minimum_should_match} counts the optional clauses of the outermost boolean query and of no other kind.
 */
sealed interface Clause {
    Clause ALL = new Opaque(Filter.ALL);
    Clause NONE = new Opaque(Filter.NONE);

    Filter filter();

    record Opaque(Filter filter) implements Clause {}

    record Boosted(Clause inner) implements Clause {
        @Override
        public Filter filter() {
            return inner.filter();
        }
    }

    record Part(Occur occur, Clause clause) {}

    record Bool(List<Part> parts, int minimum) implements Clause {
        public Bool {
            if (parts.size() > QueryParser.MAX_CLAUSES) {
                throw ShardFailure.tooManyClauses();
            }
            parts = List.copyOf(parts);
        }

        @Override
        public Filter filter() {
            var required = new ArrayList<>(filters(Occur.MUST));
            required.add(atLeast(required.isEmpty() ? Math.max(minimum, 1) : minimum, filters(Occur.SHOULD)));
            filters(Occur.MUST_NOT).forEach(excluded -> required.add(Filter.not(excluded)));
            return Filter.allOf(required);
        }

        /** Exclusions alone match nothing in Lucene, and everything else in Elasticsearch, whatever the minimum. */
        Bool orEverythingElse() {
            if (parts.isEmpty() || parts.stream().anyMatch(part -> part.occur() != Occur.MUST_NOT)) {
                return this;
            }
            return new Bool(
                    Stream.concat(parts.stream(), Stream.of(new Part(Occur.MUST, ALL)))
                            .toList(),
                    0);
        }

        private List<Filter> filters(Occur occur) {
            return parts.stream()
                    .filter(part -> part.occur() == occur)
                    .map(part -> part.clause().filter())
                    .toList();
        }
    }

    static Bool joined(Operator operator, List<Clause> clauses) {
        return new Bool(
                clauses.stream()
                        .map(clause -> new Part(occur(operator), clause))
                        .toList(),
                0);
    }

    static Occur occur(Operator operator) {
        return operator == Operator.AND ? Occur.MUST : Occur.SHOULD;
    }

    /** One of several fields' clauses. A single one keeps its shape. */
    static Clause best(List<Clause> clauses) {
        return clauses.size() == 1
                ? clauses.getFirst()
                : new Opaque(Filter.anyOf(clauses.stream().map(Clause::filter).toList()));
    }

    default Clause requiring(@Nullable MinimumShouldMatch rule) {
        if (rule == null || !(this instanceof Bool(List<Part> parts, var _))) {
            return this;
        }
        long optional =
                parts.stream().filter(part -> part.occur() == Occur.SHOULD).count();
        return new Bool(parts, rule.of((int) optional));
    }

    private static Filter atLeast(int minimum, List<Filter> filters) {
        List<Filter> open = filters.stream()
                .filter(filter -> !filter.equals(Filter.ALL) && !filter.equals(Filter.NONE))
                .toList();
        int needed = minimum - Collections.frequency(filters, Filter.ALL);
        if (needed <= 0 || needed > open.size()) {
            return needed <= 0 ? Filter.ALL : Filter.NONE;
        }
        if (needed == 1) {
            return Filter.anyOf(open);
        }
        return needed == open.size()
                ? Filter.allOf(open)
                : new Filter.AtLeast(new Expression.Constant(new Value.Whole(needed)), open);
    }
}
