package dev.logbridge.translator.sql;

import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.sql.SqlStatement;
import dev.logbridge.dsl.sql.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The columns of a statement, with {@code *} spelt out. */
record SelectList(List<String> names, List<Term> terms, Map<String, Term> aliases) {
    static SelectList of(SqlStatement.Select select, Setting setting) {
        var list = new SelectList(new ArrayList<>(), new ArrayList<>(), new HashMap<>());
        for (SqlStatement.Item item : select.items()) {
            Term term = item.term();
            if (term == null) {
                setting.fields().all().forEach(name -> list.add(name, new Term.Name(name)));
                continue;
            }
            list.add(item.name(), term);
            if (item.isAlias() && !term.equals(list.aliases.computeIfAbsent(item.name(), _ -> term))) {
                throw setting.at(term).problem("two columns are named [" + item.name() + "]");
            }
        }
        return list;
    }

    private void add(String name, Term term) {
        names.add(name);
        terms.add(term);
    }

    /** The column that a whole term of {@code GROUP BY} or {@code ORDER BY} refers to, by its number or its alias. */
    Optional<Term> referredTo(Term term, Setting setting) {
        if (term instanceof Term.Literal(Scalar.Whole(long number))) {
            if (number < 1 || number > terms.size()) {
                throw setting.at(term)
                        .problem("Invalid ordinal [" + number + "]: the columns go from 1 to " + terms.size());
            }
            return Optional.of(terms.get((int) number - 1));
        }
        return term instanceof Term.Name(String name) ? Optional.ofNullable(aliases.get(name)) : Optional.empty();
    }
}
