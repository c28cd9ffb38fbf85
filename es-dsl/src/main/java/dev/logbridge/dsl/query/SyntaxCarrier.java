package dev.logbridge.dsl.query;

import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.RequestException;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.BoostQuery;
import org.apache.lucene.search.MatchAllDocsQuery;
import org.apache.lucene.search.QueryVisitor;
import org.jspecify.annotations.Nullable;

/** Carries a node of our tree through Lucene's parsers, which only pass their own queries around. */
final class SyntaxCarrier extends org.apache.lucene.search.Query {
    private final Syntax syntax;

    SyntaxCarrier(Syntax syntax) {
        this.syntax = syntax;
    }

    static Syntax unwrap(org.apache.lucene.search.Query query) {
        return unwrap(query, 0);
    }

    private static Syntax unwrap(org.apache.lucene.search.Query query, int depth) {
        checkDepth(depth);
        return switch (query) {
            case SyntaxCarrier carrier -> carrier.syntax;
            case BoostQuery boost -> new Syntax.Boosted(unwrap(boost.getQuery(), depth));
            case BooleanQuery bool
            when !bool.clauses().isEmpty() -> {
                BooleanClause first = bool.clauses().getFirst();
                yield first.isProhibited()
                        ? new Syntax.Negated(unwrap(first.getQuery(), depth + 1))
                        : new Syntax.Joined(
                                first.isRequired() ? Operator.AND : Operator.OR,
                                bool.clauses().stream()
                                        .map(clause -> unwrap(clause.getQuery(), depth + 1))
                                        .toList());
            }
            default -> new Syntax.Constant(query instanceof MatchAllDocsQuery);
        };
    }

    static void checkDepth(int depth) {
        if (depth > Json.MAX_DEPTH) {
            throw RequestException.unsupported("a query string nested more than " + Json.MAX_DEPTH + " deep");
        }
    }

    @Override
    public String toString(String field) {
        return syntax.toString();
    }

    @Override
    public void visit(QueryVisitor visitor) {
        visitor.visitLeaf(this);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
