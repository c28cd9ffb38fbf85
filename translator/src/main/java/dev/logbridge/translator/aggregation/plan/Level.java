package dev.logbridge.translator.aggregation.plan;

import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.translator.aggregation.result.Results;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sibling aggregations. Their needs follow one another in the enclosing buckets' statement. */
public final class Level {
    private final Execution execution;
    private final List<Aggregation> aggregations;
    private final List<Node> nodes;
    private final List<Calculation> needs = new ArrayList<>();
    private final int[] offsets;

    @FunctionalInterface
    public interface Reader {
        Results read(Cell parent);
    }

    Level(Execution execution, List<Aggregation> aggregations, List<Node> nodes) {
        this.execution = execution;
        this.aggregations = aggregations;
        this.nodes = nodes;
        offsets = new int[nodes.size() + 1];
        for (int i = 0; i < nodes.size(); i++) {
            needs.addAll(nodes.get(i).needs());
            offsets[i + 1] = needs.size();
        }
    }

    public List<Calculation> needs() {
        return Collections.unmodifiableList(needs);
    }

    public List<Calculation> needsWithCount() {
        return Stream.concat(Stream.of(Calculation.COUNT), needs.stream()).toList();
    }

    public boolean hasStatements() {
        return nodes.stream().anyMatch(Node::hasStatements);
    }

    /** Starts the nodes' statements, and does not wait for them. */
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        if (nodes.isEmpty()) {
            return _ -> Results.NONE;
        }
        List<Node.Reader> readers = IntStream.range(0, nodes.size())
                .mapToObj(i -> open(i, scope, parents))
                .toList();
        return parent -> {
            execution.reserveResults(readers.size());
            var results = new ArrayList<Results.Named>(readers.size());
            for (int i = 0; i < readers.size(); i++) {
                Aggregation aggregation = aggregations.get(i);
                results.add(new Results.Named(
                        aggregation.name(), aggregation.meta(), readers.get(i).read(share(i, parent))));
            }
            return new Results(results);
        };
    }

    private Node.Reader open(int index, Scope scope, Supplier<List<Cell>> parents) {
        Node node = nodes.get(index);
        Supplier<List<Cell>> shares =
                () -> parents.get().stream().map(cell -> share(index, cell)).toList();
        if (!node.hasStatements()) {
            return node.open(scope, shares);
        }
        Supplier<Node.Reader> started = execution.start(() -> node.open(scope, shares));
        return parent -> started.get().read(parent);
    }

    private Cell share(int index, Cell cell) {
        return cell.slice(offsets[index], offsets[index + 1]);
    }

    /** See {@link Node#sortKey}. */
    public Optional<SortKey> sortKey(List<String> path, @Nullable String property, boolean descending, int offset) {
        for (int i = 0; i < nodes.size(); i++) {
            if (aggregations.get(i).name().equals(path.getFirst())) {
                return nodes.get(i).sortKey(path.subList(1, path.size()), property, descending, offset + offsets[i]);
            }
        }
        return Optional.empty();
    }

    /** The name of an aggregation whose buckets add up to the number of logs that pass the filter. */
    public Optional<String> partitioning(Filter filter) {
        return IntStream.range(0, nodes.size())
                .filter(i -> nodes.get(i).partitions(filter))
                .mapToObj(i -> aggregations.get(i).name())
                .findFirst();
    }
}
