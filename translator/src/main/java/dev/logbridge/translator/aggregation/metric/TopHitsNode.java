package dev.logbridge.translator.aggregation.metric;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.MetricSpec;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.result.Metric;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.search.HitFetcher;
import dev.logbridge.translator.search.SearchHit;
import dev.logbridge.translator.search.SortPlan;
import dev.logbridge.translator.search.SortTranslator;
import dev.logbridge.translator.search.Total;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@code top_hits}: one statement finds the hits of every bucket, and one fetch reads them. */
final class TopHitsNode implements Node {
    private static final int DEFAULT_WINDOW = 100;

    private final MetricSpec.TopHits spec;
    private final Place place;
    private final SortPlan sort;
    private final HitFetcher fetcher;

    private record Page(Reply hits) implements Metric {
        @Override
        public String type() {
            return "top_hits";
        }

        @Override
        public double value(@Nullable String property) {
            throw RequestException.illegalArgument("[top_hits] has no numeric value");
        }

        @Override
        public void writeFields(JsonGenerator json, ReplyStyle style) throws IOException {
            json.writeFieldName("hits");
            hits.writeTo(json, style);
        }
    }

    TopHitsNode(MetricSpec.TopHits spec, Place place) {
        if (!place.nestedPath().isEmpty()) {
            throw RequestException.unsupported("[top_hits] inside [nested]");
        }
        long end = (long) spec.from() + spec.size();
        for (Index index : place.targets().indices()) {
            int window = index.settings().intValue("index.max_inner_result_window", DEFAULT_WINDOW);
            if (end > window) {
                throw RequestException.illegalArgument("Top hits result window is too large, the top hits aggregator's"
                        + " from + size must be less than or equal to: [" + window + "] but was [" + end
                        + "]. This limit"
                        + " can be set by changing the [index.max_inner_result_window] index level setting.");
            }
        }
        this.spec = spec;
        this.place = place;
        sort = SortTranslator.translate(spec.sort(), place.targets());
        fetcher = HitFetcher.create(
                spec.options(), sort, place.targets(), place.execution().searchQuery());
    }

    @Override
    public List<Calculation> needs() {
        return List.of(Calculation.COUNT);
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        Execution execution = place.execution();
        if (scope.depth() > 0) {
            long wanted = parents.get().stream()
                    .mapToLong(cell -> Math.min(cell.count(), spec.size()))
                    .sum();
            if (wanted > execution.maxCandidates()) {
                throw execution.tooManyCandidates();
            }
        }
        List<Hit> found = execution.find(scope, sort.keys(), fetcher.values(), spec.from(), spec.size());
        List<SearchHit> fetched = fetcher.fetch(found);
        var byBucket = new HashMap<List<Value>, List<SearchHit>>();
        for (int i = 0; i < found.size(); i++) {
            byBucket.computeIfAbsent(found.get(i).keys(), _ -> new ArrayList<>())
                    .add(fetched.get(i));
        }
        return parent ->
                new Page(fetcher.page(Total.exactly(parent.count()), byBucket.getOrDefault(parent.keys(), List.of())));
    }
}
