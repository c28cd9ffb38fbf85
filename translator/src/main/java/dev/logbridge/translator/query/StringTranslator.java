package dev.logbridge.translator.query;

import dev.logbridge.dsl.query.MatchOptions;
import dev.logbridge.dsl.query.Operator;
import dev.logbridge.dsl.query.SimpleString;
import dev.logbridge.dsl.query.StringOptions;
import dev.logbridge.dsl.query.Syntax;
import dev.logbridge.platform.query.Filter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.lucene.search.BooleanClause.Occur;
import org.jspecify.annotations.Nullable;

/** Joins the parts of a Lucene string by Lucene's rules, once analysis has shown which of them are left. */
final class StringTranslator {
    private final MatchOptions options;
    private final StringLeaves leaves;
    private final Map<Syntax.Leaf, Optional<Clause>> translated = new HashMap<>();

    private StringTranslator(MatchOptions options, StringLeaves leaves) {
        this.options = options;
        this.leaves = leaves;
    }

    static Filter classic(Syntax syntax, StringOptions options, Fields fields, TermLister lister) {
        return new StringTranslator(options.match(), new StringLeaves(options, false, fields, lister)).whole(syntax);
    }

    static Filter simple(SimpleString string, StringOptions options, Fields fields, TermLister lister) {
        var translator = new StringTranslator(options.match(), new StringLeaves(options, true, fields, lister));
        return translator.whole(string.parse(leaf -> translator.translate(leaf).isPresent()));
    }

    private Filter whole(Syntax syntax) {
        Clause clause = translate(syntax).orElse(Clause.NONE);
        while (leaves.unwrapsBoosts() && clause instanceof Clause.Boosted(Clause inner)) {
            clause = inner;
        }
        return clause.requiring(options.minimumShouldMatch()).filter();
    }

    private Optional<Clause> translate(Syntax syntax) {
        return switch (syntax) {
            case Syntax.Constant(boolean matches) -> Optional.of(matches ? Clause.ALL : Clause.NONE);
            case Syntax.Leaf leaf -> translated.computeIfAbsent(leaf, leaves::translate);
            case Syntax.Boosted(Syntax inner) -> translate(inner).map(Clause.Boosted::new);
            case Syntax.Group(List<Syntax.Clause> clauses) -> group(clauses);
            case Syntax.Joined(Operator operator, List<Syntax> parts) -> Optional.of(joined(operator, parts));
            case Syntax.Negated(Syntax inner) ->
                translate(inner)
                        .map(clause -> new Clause.Bool(
                                List.of(
                                        new Clause.Part(Occur.MUST_NOT, clause),
                                        new Clause.Part(Occur.SHOULD, Clause.ALL)),
                                0));
        };
    }

    private Clause joined(Operator operator, List<Syntax> parts) {
        return Clause.joined(
                operator,
                parts.stream().flatMap(part -> translate(part).stream()).toList());
    }

    private Optional<Clause> group(List<Syntax.Clause> written) {
        var parts = new ArrayList<Clause.Part>();
        for (Syntax.Clause clause : written) {
            bindPrevious(parts, clause.conjunction());
            translate(clause.syntax()).ifPresent(translation -> parts.addAll(parts(clause, translation)));
        }
        Syntax.Clause first = written.getFirst();
        boolean bare = first.modifier() == Syntax.Modifier.NONE || first.modifier() == Syntax.Modifier.SPLICED;
        if (parts.size() == 1 && bare && translate(first.syntax()).isPresent()) {
            return translate(first.syntax());
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(new Clause.Bool(parts, 0).orEverythingElse());
    }

    /** Operators have no precedence: AND makes both its neighbours required, whatever came before. */
    private void bindPrevious(List<Clause.Part> parts, @Nullable Operator conjunction) {
        if (conjunction == null || parts.isEmpty() || parts.getLast().occur() == Occur.MUST_NOT) {
            return;
        }
        if (conjunction == Operator.AND || options.operator() == Operator.AND) {
            parts.add(new Clause.Part(
                    Clause.occur(conjunction), parts.removeLast().clause()));
        }
    }

    private List<Clause.Part> parts(Syntax.Clause written, Clause clause) {
        Occur plain = Clause.occur(Objects.requireNonNullElse(written.conjunction(), options.operator()));
        return switch (written.modifier()) {
            case NONE -> List.of(new Clause.Part(plain, clause));
            case PROHIBITED -> List.of(new Clause.Part(Occur.MUST_NOT, clause));
            case REQUIRED -> List.of(new Clause.Part(options.operator() == Operator.AND ? plain : Occur.MUST, clause));
            case SPLICED ->
                clause instanceof Clause.Bool(List<Clause.Part> words, var _)
                        ? words.stream()
                                .map(word -> new Clause.Part(plain, word.clause()))
                                .toList()
                        : List.of(new Clause.Part(plain, clause));
        };
    }
}
