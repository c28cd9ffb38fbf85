package dev.logbridge.platform.columns;

import dev.logbridge.platform.Value;
import dev.logbridge.platform.clickhouse.Parallel;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.QueryTrees;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.rollup.Measure;
import dev.logbridge.platform.rollup.MergePlan;
import dev.logbridge.platform.rollup.Partials;
import dev.logbridge.platform.tenant.Errand;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes one part of a grouped query from segments. */
final class GroupScan {
    /** Totals are dense arrays, with a cell for every measure of every combination of keys. */
    private static final int MAX_CELLS = 2_000_000;

    private static final int MAX_CELLS_KEPT = 1_500_000;
    private static final long MAX_CELLS_LOOKED_THROUGH = 20_000_000;
    private static final int MAX_SLICES = 20_000;
    private static final int FEW_CELLS = 50_000;
    private static final int ROWS_PER_THREAD = 400_000;
    private static final int THREADS = Math.min(8, Runtime.getRuntime().availableProcessors());
    private static final int BATCH = 2048;

    private final MergePlan plan;
    private final Sieve sieve;
    private final List<Columns.Column> keys = new ArrayList<>();
    /** A group's number has a digit for each key, which is that key's code. */
    private final int[] radixes;

    private final int groupCount;
    private final AtomicLong cellsKept = new AtomicLong();
    private final List<Term> terms = new ArrayList<>();

    /**
     * What one measure adds up.
     *
     * @param column null if each row counts once
     * @param convert turns what the column holds into what the measure does
     */
    private record Term(Measure measure, Sieve sieve, Columns.@Nullable Column column, LongUnaryOperator convert) {}

    GroupScan(MergePlan plan, MergePlan.Part part, Columns columns) {
        this.plan = plan;
        var sieves = new Sieves(columns);
        Sieve kept = sieves.of(part.filter());
        for (Step step : part.steps()) {
            switch (step) {
                case Step.GroupBy(Expression key) -> keys.add(columns.codes(withoutDistinct(key)));
                case Step.Keep(Filter filter) -> kept = kept.and(sieves.of(filter));
                default -> throw new Unfit("it reads nested elements or a sample");
            }
        }
        sieve = kept;
        part.measures().forEach(measure -> terms.add(term(measure, columns, sieves)));
        radixes = keys.stream().mapToInt(key -> key.dictionary().size()).toArray();
        double combinations = Arrays.stream(radixes).asDoubleStream().reduce(1, (a, b) -> a * b);
        if (combinations * terms.size() > MAX_CELLS) {
            throw new Unfit("it may have too many groups");
        }
        groupCount = (int) combinations;
    }

    /** Whether it may take tens of megabytes. */
    boolean isLarge() {
        return groupCount * terms.size() > FEW_CELLS;
    }

    Partials run(List<Segment> segments) {
        long rows = segments.stream().mapToLong(Segment::size).sum();
        int threads = Math.clamp(
                Math.min(rows / ROWS_PER_THREAD, MAX_CELLS / (groupCount * terms.size())),
                1,
                Errand.current().threads(THREADS));
        List<List<Segment>> shares = IntStream.range(0, threads)
                .mapToObj(i -> segments.subList(i * segments.size() / threads, (i + 1) * segments.size() / threads))
                .toList();
        List<Partials.Slice> slices = Parallel.map(shares, share -> new Pass().over(share)).stream()
                .flatMap(List::stream)
                .toList();
        return new Partials(terms.stream().map(Term::measure).toList(), new GroupKeys(), slices);
    }

    private static Expression withoutDistinct(Expression values) {
        return values instanceof Expression.Distinct(Expression inner) ? withoutDistinct(inner) : values;
    }

    private static Term term(Calculation calculation, Columns columns, Sieves sieves) {
        Measure measure = Measure.of(calculation);
        Sieve own = sieves.of(calculation.filter());
        Expression input = QueryTrees.input(calculation.aggregate()).orElse(null);
        if (input == null) {
            return new Term(measure, own, null, LongUnaryOperator.identity());
        }
        boolean distinct = input instanceof Expression.Distinct;
        if (measure == Measure.COUNT && (distinct || !columns.isNumber(input))) {
            Columns.Column column = columns.codes(withoutDistinct(input));
            Dictionary dictionary = column.dictionary();
            Sieve valued = own.and(sieves.coded(column));
            if (!dictionary.hasLists()) {
                return new Term(measure, valued, null, LongUnaryOperator.identity());
            }
            int[] lengths = IntStream.range(0, dictionary.size())
                    .map(code -> distinct
                            ? dictionary.members(code).length
                            : dictionary.values(code).size())
                    .toArray();
            return new Term(measure, valued, column, code -> lengths[(int) code]);
        }
        Columns.Column column = columns.numbers(input);
        return new Term(
                measure,
                own.and((segment, rows) -> column.cells().apply(segment).keepPresent(rows)),
                measure == Measure.COUNT ? null : column,
                measure == Measure.SUM ? Measure.summand(input.type()) : LongUnaryOperator.identity());
    }

    private final class GroupKeys extends AbstractList<List<Value>> {
        @Override
        public int size() {
            return groupCount;
        }

        @Override
        public List<Value> get(int group) {
            if (radixes.length == 1) {
                return keys.getFirst().dictionary().values(group);
            }
            var values = new Value[radixes.length];
            for (int i = radixes.length - 1, rest = group; i >= 0; rest /= radixes[i--]) {
                values[i] = keys.get(i).dictionary().values(rest % radixes[i]).getFirst();
            }
            return Arrays.asList(values);
        }
    }

    /** One thread's share. It adds up rows until the time bucket changes, and then makes a slice of the totals. */
    private final class Pass {
        private final List<Partials.Slice> slices = new ArrayList<>();
        private final long[][] totals = new long[terms.size()][groupCount];
        private final int[] rows = new int[BATCH];
        private final int[] groups = new int[BATCH];
        private final long[] values = new long[BATCH];
        private long bucketStart = Long.MAX_VALUE;
        private long bucketEnd = Long.MIN_VALUE;

        List<Partials.Slice> over(List<Segment> segments) {
            for (int i = 0; i < totals.length; i++) {
                Arrays.fill(totals[i], terms.get(i).measure().identity());
            }
            segments.forEach(this::add);
            closeSlice();
            return slices;
        }

        private void add(Segment segment) {
            RowSet passing = segment.between(plan.from(), plan.to());
            sieve.apply(segment, passing);
            if (passing.isEmpty()) {
                return;
            }
            List<RowSet> ofTerms = terms.stream()
                    .map(term ->
                            term.sieve() == Sieve.ALL ? passing : term.sieve().passing(segment, passing))
                    .map(rowSet -> Arrays.equals(rowSet.words(), passing.words()) ? passing : rowSet)
                    .toList();
            for (int from = passing.next(0), to; from >= 0; from = passing.next(to)) {
                long time = segment.times().get(from);
                long end = plan.endOfBucket(time);
                if (end != bucketEnd) {
                    closeSlice();
                    bucketStart = time;
                    bucketEnd = end;
                }
                to = Math.min(segment.countUpTo(end), from + BATCH);
                add(segment, ofTerms, from, to);
            }
        }

        private void add(Segment segment, List<RowSet> ofTerms, int from, int to) {
            RowSet listed = null;
            int count = 0;
            for (int i = 0; i < terms.size(); i++) {
                Term term = terms.get(i);
                RowSet ofTerm = ofTerms.get(i);
                Columns.Column column = term.column();
                if (column == null && keys.isEmpty()) {
                    totals[i][0] += ofTerm.count(from, to);
                    continue;
                }
                if (ofTerm != listed) {
                    listed = ofTerm;
                    count = ofTerm.list(from, to, rows);
                    findGroups(segment, count);
                }
                if (column == null) {
                    tally(totals[i], count);
                } else {
                    column.values(segment).get(rows, count, values);
                    convert(term.convert(), count);
                    term.measure().addAll(totals[i], groups, values, count);
                }
            }
        }

        private void findGroups(Segment segment, int count) {
            Arrays.fill(groups, 0, count, 0);
            for (int key = 0; key < radixes.length; key++) {
                keys.get(key).values(segment).get(rows, count, values);
                int radix = radixes[key];
                for (int i = 0; i < count; i++) {
                    groups[i] = groups[i] * radix + (int) values[i];
                }
            }
        }

        private void tally(long[] counts, int count) {
            for (int i = 0; i < count; i++) {
                counts[groups[i]]++;
            }
        }

        private void convert(LongUnaryOperator convert, int count) {
            for (int i = 0; i < count; i++) {
                values[i] = convert.applyAsLong(values[i]);
            }
        }

        private void closeSlice() {
            if (bucketStart > bucketEnd) {
                return;
            }
            if (slices.size() > Math.min(MAX_SLICES, MAX_CELLS_LOOKED_THROUGH / groupCount)) {
                throw new Unfit("it has too many time buckets");
            }
            var listing = new Listing(totals[0]);
            if (cellsKept.addAndGet((long) listing.size * totals.length) > MAX_CELLS_KEPT) {
                throw new Unfit("it has too many groups");
            }
            long[][] columns = new long[totals.length][listing.size];
            for (int term = 0; term < totals.length; term++) {
                for (int i = 0; i < listing.size; i++) {
                    columns[term][i] = totals[term][listing.combinations[i]];
                }
                Arrays.fill(totals[term], terms.get(term).measure().identity());
            }
            slices.add(new Partials.Slice(bucketStart, Arrays.copyOf(listing.groups, listing.size), columns));
        }
    }

    /** Rows are added up by their whole lists of values. This lists the groups that each such combination joins. */
    private final class Listing {
        private int[] groups;
        private int[] combinations;
        private int size;

        /** @param counts of each combination */
        Listing(long[] counts) {
            int[] found = new int[counts.length + 1];
            int count = 0;
            for (int combination = 0; combination < counts.length; combination++) {
                // Half of them may be empty, in no order that a processor could predict.
                found[count] = combination;
                count += (int) (-counts[combination] >>> 63);
            }
            if (keys.size() == 1 && !keys.getFirst().dictionary().hasLists()) {
                groups = Arrays.copyOfRange(found, counts[0] > 0 ? 1 : 0, count);
                combinations = groups;
                size = groups.length;
                return;
            }
            groups = new int[count + 1];
            combinations = new int[count + 1];
            for (int i = 0; i < count; i++) {
                add(found[i], radixes.length - 1, found[i], 0, 1);
            }
        }

        private void add(int combination, int key, int digits, int group, int weight) {
            if (key < 0) {
                append(combination, group);
                return;
            }
            int code = digits % radixes[key];
            Dictionary dictionary = keys.get(key).dictionary();
            if (dictionary.hasLists()) {
                for (int member : dictionary.members(code)) {
                    add(combination, key - 1, digits / radixes[key], group + member * weight, weight * radixes[key]);
                }
            } else if (code != 0) {
                add(combination, key - 1, digits / radixes[key], group + code * weight, weight * radixes[key]);
            }
        }

        private void append(int combination, int group) {
            if (size == groups.length) {
                if (size > MAX_CELLS_KEPT) {
                    throw new Unfit("its lists of values join too many groups");
                }
                groups = Arrays.copyOf(groups, size * 2);
                combinations = Arrays.copyOf(combinations, size * 2);
            }
            groups[size] = group;
            combinations[size++] = combination;
        }
    }
}
