package dev.logbridge.dsl.sql;

import dev.logbridge.dsl.Scalar;
import io.trino.sql.tree.IntervalLiteral;
import io.trino.sql.tree.Node;
import io.trino.sql.tree.SimpleIntervalQualifier;
import java.util.Locale;
import java.util.Map;

/** The constants of a statement. */
final class Literals {
    private static final Map<String, Long> UNIT_MILLIS =
            Map.of("DAY", 86_400_000L, "HOUR", 3_600_000L, "MINUTE", 60_000L, "SECOND", 1000L);

    private Literals() {}

    static Term string(String value) {
        return new Term.Literal(new Scalar.Text(value));
    }

    static Term fraction(double value, Node node) {
        if (!Double.isFinite(value)) {
            throw SqlText.position(node).syntax("the number is too large");
        }
        return new Term.Literal(new Scalar.Fraction(value));
    }

    static Term interval(IntervalLiteral literal) {
        if (!(literal.qualifier() instanceof SimpleIntervalQualifier simple)
                || !literal.getValue().matches("-?\\d{1,9}")) {
            throw SqlText.position(literal).refusal("an [INTERVAL] that is not one whole number of one unit");
        }
        long amount =
                Long.parseLong(literal.getValue()) * (literal.getSign() == IntervalLiteral.Sign.NEGATIVE ? -1 : 1);
        String unit = simple.getField().name().toUpperCase(Locale.ROOT);
        return new Term.Interval(
                amount * (unit.equals("YEAR") ? 12 : unit.equals("MONTH") ? 1 : 0),
                amount * UNIT_MILLIS.getOrDefault(unit, 0L));
    }
}
