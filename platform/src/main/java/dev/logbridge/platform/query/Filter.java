package dev.logbridge.platform.query;

import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.Value;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A condition that is true or false for each log, never unknown. The factories fold away constants. */
public sealed interface Filter {
    Filter ALL = new AllOf(List.of());
    Filter NONE = new AnyOf(List.of());

    record AllOf(List<Filter> filters) implements Filter {
        public AllOf {
            filters = List.copyOf(filters);
        }
    }

    record AnyOf(List<Filter> filters) implements Filter {
        public AnyOf {
            filters = List.copyOf(filters);
        }
    }

    record Not(Filter filter) implements Filter {}

    /** At least {@code minimum} of the filters hold. False if {@code minimum} has no value. */
    record AtLeast(Expression minimum, List<Filter> filters) implements Filter {
        public AtLeast {
            filters = List.copyOf(filters);
        }
    }

    /** Some value passes the test. */
    record Matches(Expression values, Test test) implements Filter {}

    /** The field holds something, of any type. Text with no tokens counts. */
    record Has(String field) implements Filter {}

    /** The tokens occur at their relative positions, or within {@code slop} moves of them as Lucene counts moves. */
    record Phrase(String field, List<Word> words, int slop) implements Filter {
        public Phrase {
            words = List.copyOf(words);
            if (words.isEmpty() || slop < 0) {
                throw new IllegalArgumentException("a phrase needs a word, and a slop that is not negative");
            }
        }

        /** @param token a {@link Test.OneOf} or a {@link Test.Prefix} */
        public record Word(int position, Test token) {}
    }

    /** Some nested element at this full path passes the filter, in which fields are that element's own. */
    record Nested(String path, Filter filter) implements Filter {}

    record InNamespaces(Set<Namespace> namespaces) implements Filter {
        public InNamespaces {
            namespaces = Set.copyOf(namespaces);
        }
    }

    /** The single-valued expressions, together, equal one of the rows. */
    record Among(List<Expression> values, List<List<Value>> rows) implements Filter {
        public Among {
            values = List.copyOf(values);
            rows = List.copyOf(rows);
        }
    }

    static Filter allOf(Filter... filters) {
        return allOf(List.of(filters));
    }

    static Filter allOf(List<Filter> filters) {
        var flat = new LinkedHashSet<Filter>();
        filters.forEach(filter -> flat.addAll(filter instanceof AllOf(List<Filter> inner) ? inner : List.of(filter)));
        if (flat.contains(NONE)) {
            return NONE;
        }
        return flat.size() == 1 ? flat.getFirst() : new AllOf(List.copyOf(flat));
    }

    static Filter anyOf(Filter... filters) {
        return anyOf(List.of(filters));
    }

    static Filter anyOf(List<Filter> filters) {
        var flat = new LinkedHashSet<Filter>();
        filters.forEach(filter -> flat.addAll(filter instanceof AnyOf(List<Filter> inner) ? inner : List.of(filter)));
        if (flat.contains(ALL)) {
            return ALL;
        }
        return flat.size() == 1 ? flat.getFirst() : new AnyOf(List.copyOf(flat));
    }

    static Filter not(Filter filter) {
        if (filter instanceof Not(Filter inner)) {
            return inner;
        }
        return filter.equals(ALL) ? NONE : filter.equals(NONE) ? ALL : new Not(filter);
    }
}
