package dev.logbridge.translator.aggregation.bucket;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.aggregation.Aggregation;
import dev.logbridge.dsl.aggregation.BucketSpec;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.query.BasicFunction;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.read.Reader;
import dev.logbridge.translator.aggregation.plan.Cell;
import dev.logbridge.translator.aggregation.plan.Execution;
import dev.logbridge.translator.aggregation.plan.Expressions;
import dev.logbridge.translator.aggregation.plan.Level;
import dev.logbridge.translator.aggregation.plan.Node;
import dev.logbridge.translator.aggregation.plan.Place;
import dev.logbridge.translator.aggregation.plan.Scope;
import dev.logbridge.translator.aggregation.plan.Source;
import dev.logbridge.translator.aggregation.plan.Sources;
import dev.logbridge.translator.aggregation.result.Fields;
import dev.logbridge.translator.aggregation.result.SingleBucket;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.mapping.Mapping;
import dev.logbridge.translator.search.Matching;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A single bucket that changes what is being counted: every log, nested elements, or a sample. */
final class RescopedBucket implements Node {
    private static final long SAMPLE_RESOLUTION = 1L << 40;

    private final String type;
    private final Fields header;
    private final Place place;
    private final Level children;
    private final UnaryOperator<Scope> rescope;

    private RescopedBucket(String type, Fields header, Place place, Level children, UnaryOperator<Scope> rescope) {
        this.type = type;
        this.header = header;
        this.place = place;
        this.children = children;
        this.rescope = rescope;
    }

    private static Node of(Aggregation aggregation, Place place, UnaryOperator<Scope> rescope) {
        return new RescopedBucket(aggregation.type(), Fields.NONE, place, place.children(aggregation), rescope);
    }

    static Node global(Aggregation aggregation, Place place) {
        requireTopLevel(aggregation, place);
        Filter aliases = Matching.filter(Query.MATCH_ALL, place.targets());
        return of(aggregation, place, _ -> Scope.of(aliases));
    }

    static Node nested(Aggregation aggregation, String path, Place place) {
        boolean reachable =
                isNested(path, place) && (place.nestedPath().isEmpty() || path.startsWith(place.nestedPath() + "."));
        return of(
                aggregation,
                place.atPath(path),
                scope -> reachable ? scope.then(new Step.Enter(path)) : scope.where(Filter.NONE));
    }

    static Node reverseNested(Aggregation aggregation, String path, Place place) {
        String current = place.nestedPath();
        if (current.isEmpty()) {
            throw RequestException.illegalArgument("Reverse nested aggregation [" + aggregation.name()
                    + "] can only be used inside a [nested] aggregation");
        }
        if (path.equals(current)) {
            return of(aggregation, place, UnaryOperator.identity());
        }
        boolean mapped = path.isEmpty() || isNested(path, place);
        if (mapped && !path.isEmpty() && !current.startsWith(path + ".")) {
            throw RequestException.unsupported("[reverse_nested] to a path that does not enclose the current one");
        }
        return of(
                aggregation,
                place.atPath(path),
                scope -> mapped ? scope.then(new Step.Leave(path)) : scope.where(Filter.NONE));
    }

    private static boolean isNested(String path, Place place) {
        List<Mapping> mappings =
                place.targets().scopes().stream().map(FieldScope::mapping).toList();
        boolean nested = mappings.stream().anyMatch(mapping -> mapping.isNested(path));
        if (!nested
                && mappings.stream().anyMatch(mapping -> mapping.object(path).isPresent())) {
            throw Place.misplaced("[nested] nested path [" + path + "] is not nested");
        }
        return nested;
    }

    /** All scores are equal, so the best logs are the earliest, as they are in Elasticsearch under a filter. */
    static Node sampler(Aggregation aggregation, BucketSpec.Sampler spec, Place place) {
        if (!place.nestedPath().isEmpty()) {
            throw RequestException.unsupported("[" + aggregation.type() + "] inside [nested]");
        }
        Source diversity = spec.diversifyBy() == null
                ? null
                : Sources.resolve(spec.diversifyBy(), Sources.Use.TERMS, aggregation, place);
        UnaryOperator<Scope> sample = scope -> {
            Scope spread = scope;
            if (diversity != null) {
                spread = diversity.isUnmapped()
                        ? scope.where(Filter.NONE)
                        : scope.then(new Step.Sample(spec.maxPerValue(), diversity.values()));
            }
            return spread.then(new Step.Sample(spec.size(), null));
        };
        return new RescopedBucket("sampler", Fields.NONE, place, place.children(aggregation), sample);
    }

    static Node randomSampler(Aggregation aggregation, BucketSpec.RandomSampler spec, Place place) {
        requireTopLevel(aggregation, place);
        int seed = spec.seed() == null ? ThreadLocalRandom.current().nextInt() : spec.seed();
        Expression hash = Expressions.call(
                BasicFunction.HASH, ValueType.LONG, Expression.Property.SEQUENCE, Expressions.of(seed));
        Filter chosen = spec.probability() == 1
                ? Filter.ALL
                : new Filter.Matches(
                        Expressions.call(
                                BasicFunction.REMAINDER, ValueType.LONG, hash, Expressions.of(SAMPLE_RESOLUTION)),
                        Expressions.between(0, (long) (spec.probability() * SAMPLE_RESOLUTION)));
        Fields header = json -> {
            json.writeNumberField("seed", seed);
            json.writeNumberField("probability", spec.probability());
        };
        // The sampler's own count is the size of the sample. Only the counts inside it are scaled.
        Level children = place.sampled(spec.probability()).children(aggregation);
        return new RescopedBucket("sampler", header, place, children, scope -> scope.where(chosen));
    }

    private static void requireTopLevel(Aggregation aggregation, Place place) {
        if (place.parent() != null) {
            throw Place.misplaced("Aggregation [" + place.parent().name() + "] cannot have a " + aggregation.type()
                    + " sub-aggregation [" + aggregation.name() + "]. It can only be defined at the top level");
        }
    }

    @Override
    public Reader open(Scope scope, Supplier<List<Cell>> parents) {
        Scope inner = rescope.apply(scope);
        Execution execution = place.execution();
        List<Calculation> needs = children.needsWithCount();
        Supplier<Map<List<Value>, Cell>> found = execution.start(() -> execution.queryEach(inner, needs));
        UnaryOperator<Cell> own = parent -> {
            Cell cell = found.get().get(parent.keys());
            return cell == null ? Cell.empty(parent.keys(), needs) : cell;
        };
        Level.Reader reader = children.open(
                inner, () -> Cell.insides(parents.get().stream().map(own).toList()));
        return parent -> {
            Cell cell = own.apply(parent);
            return new SingleBucket(type, header, place.scale(cell.count()), reader.read(cell.inside()));
        };
    }
}
