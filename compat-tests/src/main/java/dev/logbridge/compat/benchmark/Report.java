package dev.logbridge.compat.benchmark;

import dev.logbridge.gateway.compare.Difference;
import dev.logbridge.gateway.compare.Reference;
import dev.logbridge.gateway.compare.ReplyComparison;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;

/** The results as Markdown. A ratio says how many times better Logbridge is than the better peer in that row. */
final class Report {
    private final Map<Contender, Results> results;
    private final StringBuilder summary = new StringBuilder();
    private final StringBuilder details = new StringBuilder();
    private final List<String> problems = new ArrayList<>();
    private int checkedAnswers;

    Report(Map<Contender, Results> results, Set<Table.Group> groups) {
        this.results = results;
        Arrays.stream(Table.values())
                .filter(table -> groups.contains(table.group))
                .forEach(this::table);
    }

    boolean isClean() {
        return problems.isEmpty();
    }

    String markdown() {
        return "| Work | Geometric mean of ratios | Worst row | Target |\n| --- | --: | --- | --- |\n" + summary
                + "\n" + checkedAnswers + " answers were checked against a peer's; " + problems.size()
                + " rows failed or differ.\n"
                + problems.stream().map(problem -> "\n- " + problem).collect(Collectors.joining())
                + "\n" + details;
    }

    private void table(Table table) {
        var rows = new LinkedHashSet<String>();
        results.values().forEach(each -> rows.addAll(each.rows(table).keySet()));
        if (rows.isEmpty()) {
            return;
        }
        details.append("\n## %s (%s)\n\n| |".formatted(table.title, table.unit));
        results.keySet()
                .forEach(
                        contender -> details.append(" ").append(contender.title).append(" |"));
        details.append(" Ratio |\n| --- |")
                .append(" --: |".repeat(results.size() + 1))
                .append('\n');
        var ratios = new HashMap<String, Double>();
        rows.forEach(row -> row(table, row).ifPresent(ratio -> ratios.put(row, ratio)));
        if (!ratios.isEmpty()) {
            double mean = Math.exp(ratios.values().stream().collect(Collectors.averagingDouble(Math::log)));
            Map.Entry<String, Double> worst = Collections.min(ratios.entrySet(), Map.Entry.comparingByValue());
            String counted = ratios.size() == rows.size() ? "" : " (" + ratios.size() + " of " + rows.size() + " rows)";
            details.append("| **Geometric mean** |")
                    .append(" |".repeat(results.size()))
                    .append(" **" + times(mean) + "** |\n");
            summary.append("| %s | %s%s | %s: %s | %s |\n"
                    .formatted(
                            table.title, times(mean), counted, worst.getKey(), times(worst.getValue()), table.target));
        }
    }

    private OptionalDouble row(Table table, String row) {
        details.append("| ").append(row).append(" |");
        Measurement ours = null;
        var peers = new ArrayList<Measurement>();
        for (Map.Entry<Contender, Results> column : results.entrySet()) {
            Measurement cell = column.getValue().rows(table).get(row);
            details.append(cell == null ? "" : cell.succeeded() ? " " + number(cell.value()) : " no answer")
                    .append(" |");
            if (column.getKey() == Contender.LOGBRIDGE) {
                ours = cell;
            } else if (cell != null && cell.succeeded()) {
                peers.add(cell);
            }
        }
        Optional<String> problem = ours == null ? Optional.empty() : problem(ours, peers);
        problem.ifPresent(text -> problems.add(table.title + ", " + row + ": " + text));
        if (ours == null || peers.isEmpty() || problem.isPresent()) {
            details.append(problem.isPresent() ? " failed |\n" : " |\n");
            return OptionalDouble.empty();
        }
        double value = ours.value();
        OptionalDouble ratio = peers.stream()
                .mapToDouble(peer -> table.moreIsBetter ? value / peer.value() : peer.value() / value)
                .min();
        details.append(" ").append(times(ratio.orElseThrow())).append(" |\n");
        return ratio;
    }

    private Optional<String> problem(Measurement ours, List<Measurement> peers) {
        if (!ours.succeeded()) {
            return Optional.of(ours.failure());
        }
        List<Measurement.Sample> expected =
                peers.isEmpty() ? List.of() : peers.getFirst().samples();
        for (int i = 0; i < Math.min(expected.size(), ours.samples().size()); i++) {
            Measurement.Sample theirs = expected.get(i);
            Measurement.Sample sample = ours.samples().get(i);
            if (!theirs.question().equals(sample.question())) {
                return Optional.of("the peer's saved result is for another request; run the peer again");
            }
            checkedAnswers++;
            List<Difference> differences =
                    ReplyComparison.compare(sample.question(), theirs.answer(), sample.answer(), Reference.UNAVAILABLE);
            if (!differences.isEmpty()) {
                return Optional.of(differences.getFirst().toString());
            }
        }
        return Optional.empty();
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value);
    }

    private static String times(double ratio) {
        return String.format(Locale.ROOT, "%.2fx", ratio);
    }
}
