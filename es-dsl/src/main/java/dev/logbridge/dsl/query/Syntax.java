package dev.logbridge.dsl.query;

import dev.logbridge.dsl.Scalar;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A parsed Lucene string. A null field stands for the query's default fields. */
public sealed interface Syntax {
    Syntax NOTHING = new Constant(false);

    record Constant(boolean matches) implements Syntax {}

    /** A part that searches fields for something. */
    sealed interface Leaf extends Syntax {
        @Nullable
        String field();
    }

    /** One bare word, or a run of them, which the field's analyzer splits. */
    record Words(@Nullable String field, String text) implements Leaf {
        /** The range that text such as {@code >=5} stands for, where a field is known. */
        public Optional<Bounds> comparison() {
            if (text.length() < 2 || (text.charAt(0) != '>' && text.charAt(0) != '<')) {
                return Optional.empty();
            }
            boolean inclusive = text.length() > 2 && text.charAt(1) == '=';
            Scalar bound = Range.bound(text.substring(inclusive ? 2 : 1));
            return Optional.of(
                    text.charAt(0) == '>'
                            ? new Bounds(bound, inclusive, null, true)
                            : new Bounds(null, true, bound, inclusive));
        }
    }

    record Quoted(@Nullable String field, String text, int slop) implements Leaf {}

    record Prefix(@Nullable String field, String text) implements Leaf {}

    record Wildcard(@Nullable String field, String pattern) implements Leaf {}

    record Regexp(@Nullable String field, String pattern) implements Leaf {}

    record Fuzzy(@Nullable String field, String text, int edits) implements Leaf {}

    record Range(@Nullable String field, Bounds bounds) implements Leaf {
        static @Nullable Scalar bound(@Nullable String text) {
            return text == null || text.equals("*") ? null : new Scalar.Text(text);
        }
    }

    record Boosted(Syntax inner) implements Syntax {}

    /**
     * The clauses of a {@code query_string} group, as written. Which of them are required is not known yet: an
     * operator binds to the nearest clause that analysis leaves standing.
     */
    record Group(List<Clause> clauses) implements Syntax {
        public Group {
            clauses = List.copyOf(clauses);
        }
    }

    /** @param conjunction the operator written before the clause, if any */
    record Clause(@Nullable Operator conjunction, Modifier modifier, Syntax syntax) {}

    enum Modifier {
        NONE,
        REQUIRED,
        PROHIBITED,
        /** A run of bare words, each of which becomes a clause of the group. */
        SPLICED
    }

    /** Parts of a {@code simple_query_string}. */
    record Joined(Operator operator, List<Syntax> parts) implements Syntax {
        public Joined {
            parts = List.copyOf(parts);
        }
    }

    record Negated(Syntax inner) implements Syntax {}
}
