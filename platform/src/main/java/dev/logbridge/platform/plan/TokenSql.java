package dev.logbridge.platform.plan;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Test;
import dev.logbridge.platform.sql.Fn;
import dev.logbridge.platform.sql.Sql;
import dev.logbridge.platform.store.TokenFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/** Searches one stored text in the {@link TokenFormat}. */
final class TokenSql {
    private static final String SEPARATOR = String.valueOf(TokenFormat.SEPARATOR);
    private static final Sql STACK = Sql.of(String.valueOf(TokenFormat.STACK));
    private static final int MAX_SUBSTRINGS = 32;

    private final Lambdas lambdas;
    private final boolean irregular;

    /** @param irregular whether some tokens are stacked or escaped */
    TokenSql(Lambdas lambdas, boolean irregular) {
        this.lambdas = lambdas;
        this.irregular = irregular;
    }

    Sql tokens(Sql text) {
        Sql stored = lambdas.over(Fn.arrayFilter, pieces(text), this::isToken);
        return irregular ? lambdas.over(Fn.arrayMap, stored, this::unescaped) : stored;
    }

    Sql matches(Sql text, Test test) {
        if (test instanceof Test.OneOf(List<Value> tokens) && tokens.size() <= MAX_SUBSTRINGS) {
            List<Sql> needles = tokens.stream()
                    .map(token -> Sql.of(TokenFormat.substring(token.asText())))
                    .toList();
            return switch (needles.size()) {
                case 0 -> Sql.FALSE;
                case 1 -> contains(text, needles.getFirst());
                default -> Fn.multiSearchAny.of(text, Fn.array.of(needles));
            };
        }
        if (test instanceof Test.Prefix(String prefix) && !prefix.isEmpty()) {
            return contains(text, Sql.of(SEPARATOR + TokenFormat.escapePrefix(prefix)));
        }
        return lambdas.over(Fn.arrayExists, pieces(text), piece -> passes(piece, test));
    }

    Sql phrase(Sql text, Filter.Phrase phrase) {
        Optional<String> substring = irregular ? Optional.empty() : TokenFormat.substring(phrase);
        if (substring.isPresent()) {
            return contains(text, Sql.of(substring.get()));
        }
        var conditions = new ArrayList<Sql>();
        phrase.words().stream()
                .map(Filter.Phrase.Word::token)
                .distinct()
                .forEach(token -> conditions.add(matches(text, token)));
        // Only texts that hold every word are worth splitting.
        return Fn.multiIf.of(Sql.and(conditions), byPositions(text, phrase), Sql.FALSE);
    }

    /** A phrase matches where each word's position, less its place in the phrase, lies in one window of the slop. */
    private Sql byPositions(Sql text, Filter.Phrase phrase) {
        List<Sql> starts = phrase.words().stream()
                .limit(phrase.slop() == 0 ? 1 : Long.MAX_VALUE)
                .map(word -> lambdas.over(
                        Fn.arrayMap, positions(text, word.token()), at -> Fn.minus.of(at, Sql.of(word.position()))))
                .toList();
        return lambdas.over(Fn.arrayExists, Fn.arrayConcat.of(starts), start -> {
            var conditions = new ArrayList<Sql>();
            var lastTaken = new HashMap<Test, Sql>();
            for (Filter.Phrase.Word word : phrase.words()) {
                Sql earliest = Fn.plus.of(start, Sql.of(word.position()));
                // A word that the phrase repeats needs an occurrence of its own each time.
                Sql before = phrase.slop() == 0 ? null : lastTaken.get(word.token());
                Sql taken = lambdas.over(
                        Fn.arrayFirst,
                        positions(text, word.token()),
                        at -> Sql.and(
                                Fn.greaterOrEquals.of(at, earliest),
                                before == null ? Sql.TRUE : Fn.greater.of(at, before)));
                lastTaken.put(word.token(), taken);
                conditions.add(Fn.greater.of(taken, Sql.of(0)));
                conditions.add(Fn.lessOrEquals.of(taken, Fn.plus.of(earliest, Sql.of(phrase.slop()))));
            }
            return Sql.and(conditions);
        });
    }

    /** Counted from 1, so that 0 can mean that nothing was found. */
    private Sql positions(Sql text, Test test) {
        Sql all = irregular
                ? Fn.arrayCumSum.of(lambdas.over(
                        Fn.arrayMap,
                        pieces(text),
                        piece -> Fn.multiIf.of(Fn.equals.of(piece, STACK), Sql.of(-1), Sql.of(1))))
                : Fn.arrayEnumerate.of(pieces(text));
        return lambdas.over(Fn.arrayFilter, all, pieces(text), (_, piece) -> passes(piece, test));
    }

    private Sql passes(Sql piece, Test test) {
        return Sql.and(isToken(piece), TestSql.apply(test, unescaped(piece)));
    }

    private Sql isToken(Sql piece) {
        return Sql.and(Fn.notEmpty.of(piece), irregular ? Fn.notEquals.of(piece, STACK) : Sql.TRUE);
    }

    private Sql unescaped(Sql piece) {
        Sql token = piece;
        for (int code = 0; irregular && code <= TokenFormat.ESCAPE; code++) {
            token = Fn.replaceAll.of(
                    token,
                    Sql.of(TokenFormat.ESCAPE + Integer.toString(code)),
                    Sql.of(code == 0 ? "" : Character.toString(code)));
        }
        return token;
    }

    private static Sql pieces(Sql text) {
        return Fn.splitByChar.of(Sql.of(SEPARATOR), text);
    }

    private static Sql contains(Sql text, Sql needle) {
        return Fn.notEquals.of(Fn.position.of(text, needle), Sql.of(0));
    }
}
