package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Significance;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.translator.script.ScriptInterpreter;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** How many logs hold a term, and how many there are, in a bucket and in the background. */
record Frequencies(long inSubset, long subsetSize, long inSuperset, long supersetSize) {
    /** The logs counted by whether they hold the term and whether they are in the bucket. */
    private record Table(double both, double termOnly, double bucketOnly, double neither) {
        double withTerm() {
            return both + termOnly;
        }

        double withoutTerm() {
            return bucketOnly + neither;
        }

        double inside() {
            return both + bucketOnly;
        }

        double outside() {
            return termOnly + neither;
        }

        double all() {
            return inside() + outside();
        }

        boolean isRarerInside() {
            return both / inside() < termOnly / outside();
        }

        double mutualInformation() {
            return (information(neither, withoutTerm(), outside())
                            + information(bucketOnly, withoutTerm(), inside())
                            + information(termOnly, withTerm(), outside())
                            + information(both, withTerm(), inside()))
                    / Math.log(2);
        }

        private double information(double cell, double row, double column) {
            return cell == 0 ? 0 : Math.abs(cell / all()) * Math.log(Math.abs(all() * cell / (row * column)));
        }

        double chiSquare() {
            return all()
                    * Math.pow(both * neither - bucketOnly * termOnly, 2)
                    / (inside() * withTerm() * withoutTerm() * outside());
        }

        double closeness() {
            if (withTerm() == both && inside() == both) {
                return 1;
            }
            double distance = (Math.log(Math.max(withTerm(), inside())) - Math.log(both))
                    / (Math.log(all()) - Math.log(Math.min(withTerm(), inside())));
            return Math.exp(-distance);
        }
    }

    /** Only terms that score above 0 are shown. */
    static ToDoubleFunction<Frequencies> scorer(Significance significance) {
        return switch (significance) {
            case Significance.Jlh _ -> Frequencies::jlh;
            case Significance.Percentage _ ->
                each -> each.inSuperset == 0 ? 0 : (double) each.inSubset / each.inSuperset;
            case Significance.MutualInformation(boolean negatives, boolean superset) ->
                each -> each.score(superset, negatives, Table::mutualInformation);
            case Significance.ChiSquare(boolean negatives, boolean superset) ->
                each -> each.score(superset, negatives, Table::chiSquare);
            case Significance.NormalizedDistance(boolean superset) ->
                each -> each.score(superset, true, Table::closeness);
            case Significance.Scripted(Script script) -> {
                ScriptInterpreter interpreter = ScriptInterpreter.of(script);
                yield each -> each.run(interpreter);
            }
        };
    }

    private double jlh() {
        double inside = (double) inSubset / subsetSize;
        double overall = (double) Math.max(1, inSuperset) / supersetSize;
        return inside > overall ? (inside - overall) * (inside / overall) : 0;
    }

    private double score(boolean superset, boolean negatives, ToDoubleFunction<Table> measure) {
        if (superset && (inSubset > inSuperset || subsetSize - inSubset > supersetSize - inSuperset)) {
            throw RequestException.illegalArgument("The background does not hold all the documents of the bucket;"
                            + " set [background_is_superset] to false")
                    .inSearchPhase();
        }
        long others = subsetSize - inSubset;
        var table = new Table(
                inSubset,
                superset ? inSuperset - inSubset : inSuperset,
                others,
                supersetSize - inSuperset - (superset ? others : 0));
        return !negatives && table.isRarerInside() ? 0 : measure.applyAsDouble(table);
    }

    private double run(ScriptInterpreter interpreter) {
        Map<String, Long> params = Map.of(
                "_subset_freq", inSubset,
                "_subset_size", subsetSize,
                "_superset_freq", inSuperset,
                "_superset_size", supersetSize);
        if (interpreter.run(Map.of(), params) instanceof Number score) {
            return score.doubleValue();
        }
        throw RequestException.illegalArgument("[script_heuristic] must return a number")
                .inSearchPhase();
    }
}
