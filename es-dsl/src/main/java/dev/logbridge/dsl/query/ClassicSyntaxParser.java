package dev.logbridge.dsl.query;

import dev.logbridge.dsl.Limit;
import java.io.StringReader;
import java.util.List;
import org.apache.lucene.queryparser.charstream.FastCharStream;
import org.apache.lucene.queryparser.classic.ParseException;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.queryparser.classic.QueryParserTokenManager;
import org.apache.lucene.queryparser.classic.Token;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/** Lucene's own grammar for {@code query_string}, made to build a {@link Syntax} tree and to analyse nothing. */
final class ClassicSyntaxParser extends QueryParser {
    // Lucene passes these codes to addClause, but does not publish them.
    private static final int CONJUNCTION_AND = 1;
    private static final int CONJUNCTION_OR = 2;
    private static final int MODIFIER_NOT = 10;
    private static final int MODIFIER_REQUIRED = 11;

    private final Fuzziness defaultFuzziness;

    private ClassicSyntaxParser(Fuzziness defaultFuzziness, int phraseSlop) {
        super(new DepthLimitedTokens());
        this.defaultFuzziness = defaultFuzziness;
        setPhraseSlop(phraseSlop);
    }

    static Syntax read(String text, Fuzziness defaultFuzziness, int phraseSlop) {
        if (text.trim().isEmpty()) {
            return Syntax.NOTHING;
        }
        try {
            return SyntaxCarrier.unwrap(new ClassicSyntaxParser(defaultFuzziness, phraseSlop).parse(text));
        } catch (ParseException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            String where =
                    String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
            throw ShardFailure.of("Failed to parse query [" + text + "]: " + where);
        } catch (IllegalArgumentException e) {
            throw ShardFailure.of("failed to create query: " + e.getMessage());
        }
    }

    @Override
    protected Query getFieldQuery(@Nullable String field, String text, boolean quoted) {
        return new SyntaxCarrier(new Syntax.Words(field, text));
    }

    @Override
    protected Query getFieldQuery(@Nullable String field, String text, int slop) {
        return new SyntaxCarrier(new Syntax.Quoted(field, text, slop));
    }

    @Override
    protected Query getRangeQuery(
            @Nullable String field,
            @Nullable String lower,
            @Nullable String upper,
            boolean includeLower,
            boolean includeUpper) {
        return new SyntaxCarrier(new Syntax.Range(
                field, new Bounds(Syntax.Range.bound(lower), includeLower, Syntax.Range.bound(upper), includeUpper)));
    }

    @Override
    protected Query getPrefixQuery(@Nullable String field, String text) {
        return new SyntaxCarrier(new Syntax.Prefix(field, text));
    }

    @Override
    protected Query getWildcardQuery(@Nullable String field, String pattern) {
        return new SyntaxCarrier(new Syntax.Wildcard(field, pattern));
    }

    @Override
    protected Query getRegexpQuery(@Nullable String field, String pattern) {
        return new SyntaxCarrier(new Syntax.Regexp(field, pattern));
    }

    @Override
    protected float getFuzzyDistance(Token tilde, String text) {
        return (tilde.image.length() == 1 ? defaultFuzziness : Fuzziness.parse(tilde.image.substring(1))).edits(text);
    }

    @Override
    protected Query getFuzzyQuery(@Nullable String field, String text, float edits) {
        return new SyntaxCarrier(new Syntax.Fuzzy(field, text, (int) edits));
    }

    @Override
    protected void addClause(List<BooleanClause> clauses, int conjunction, int modifier, Query query) {
        add(
                clauses,
                new Syntax.Clause(
                        switch (conjunction) {
                            case CONJUNCTION_AND -> dev.logbridge.dsl.query.Operator.AND;
                            case CONJUNCTION_OR -> dev.logbridge.dsl.query.Operator.OR;
                            default -> null;
                        },
                        switch (modifier) {
                            case MODIFIER_NOT -> Syntax.Modifier.PROHIBITED;
                            case MODIFIER_REQUIRED -> Syntax.Modifier.REQUIRED;
                            default -> Syntax.Modifier.NONE;
                        },
                        SyntaxCarrier.unwrap(query)));
    }

    @Override
    protected void addMultiTermClauses(List<BooleanClause> clauses, Query query) {
        add(clauses, new Syntax.Clause(null, Syntax.Modifier.SPLICED, SyntaxCarrier.unwrap(query)));
    }

    /** Each clause travels as a group of one. */
    private static void add(List<BooleanClause> clauses, Syntax.Clause clause) {
        clauses.add(
                new BooleanClause(new SyntaxCarrier(new Syntax.Group(List.of(clause))), BooleanClause.Occur.SHOULD));
    }

    @Override
    protected Query getBooleanQuery(List<BooleanClause> clauses) {
        return new SyntaxCarrier(new Syntax.Group(clauses.stream()
                .map(clause -> (Syntax.Group) SyntaxCarrier.unwrap(clause.getQuery()))
                .map(group -> group.clauses().getFirst())
                .toList()));
    }

    /** Stops runaway nesting before the recursive parser meets it. */
    private static final class DepthLimitedTokens extends QueryParserTokenManager {
        private int depth;
        private int count;

        DepthLimitedTokens() {
            super(new FastCharStream(new StringReader("")));
        }

        @Override
        public Token getNextToken() {
            Token next = super.getNextToken();
            depth += next.kind == LPAREN ? 1 : next.kind == RPAREN ? -1 : 0;
            SyntaxCarrier.checkDepth(depth);
            Limit.QUERY_STRING_TOKENS.check(++count);
            return next;
        }
    }
}
