package dev.logbridge.dsl.query;

import dev.logbridge.dsl.RequestException;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.lucene.queryparser.simple.SimpleQueryParser;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.jspecify.annotations.Nullable;

/**
 * The text of a {@code simple_query_string}. Any text is valid, but its shape depends on which words analysis
 * removes, because the operator before a removed word passes to the next one.
 *
 * @param flags the operators that are on, as Lucene's bit mask
 */
public record SimpleString(String text, int flags, Operator defaultOperator) {
    public SimpleString {
        // Lucene scans ahead, and recurses, once for each.
        if (text.chars().filter(c -> c == '(').count() > QueryParser.MAX_CLAUSES) {
            throw RequestException.unsupported(
                    "a [simple_query_string] with more than " + QueryParser.MAX_CLAUSES + " groups");
        }
    }

    /** @param stands whether analysis leaves anything of a part */
    public Syntax parse(Predicate<Syntax.Leaf> stands) {
        var parser = new Parser(flags, stands);
        parser.setDefaultOperator(
                defaultOperator == Operator.AND ? BooleanClause.Occur.MUST : BooleanClause.Occur.SHOULD);
        try {
            return SyntaxCarrier.unwrap(parser.parse(text));
        } catch (IndexSearcher.TooManyClauses _) {
            throw ShardFailure.tooManyClauses();
        }
    }

    private static final class Parser extends SimpleQueryParser {
        private final Predicate<Syntax.Leaf> stands;

        Parser(int flags, Predicate<Syntax.Leaf> stands) {
            super(null, Map.of(), flags);
            this.stands = stands;
        }

        @Override
        protected @Nullable Query newDefaultQuery(String text) {
            return carry(new Syntax.Words(null, text));
        }

        @Override
        protected @Nullable Query newFuzzyQuery(String text, int edits) {
            return carry(new Syntax.Fuzzy(null, text, edits));
        }

        @Override
        protected @Nullable Query newPhraseQuery(String text, int slop) {
            return carry(new Syntax.Quoted(null, text, slop));
        }

        @Override
        protected @Nullable Query newPrefixQuery(String text) {
            return carry(new Syntax.Prefix(null, text));
        }

        private @Nullable Query carry(Syntax.Leaf leaf) {
            return stands.test(leaf) ? new SyntaxCarrier(leaf) : null;
        }
    }
}
