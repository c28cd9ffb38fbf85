package dev.logbridge.translator.sql;

import dev.logbridge.dsl.sql.Term;
import java.util.Optional;

/** What the names in a term stand for: the fields of a log, or the keys and summaries of a group. */
interface Scope {
    /** The term's value, if this scope gives it one that is not made from the term's parts. */
    Optional<Operand> resolve(Term term);

    /** As {@link #resolve}, with every value of a field that has several. */
    default Optional<Operand> resolveAll(Term term) {
        return resolve(term);
    }

    /** The term that an alias stands for, with the scope of its own names. */
    Optional<Aliased> alias(Term term);

    /** Present where terms are about single logs, so that a condition can become a query. */
    Optional<RowScope> rows();

    record Aliased(Term term, Scope scope) {}
}
