package dev.logbridge.translator.sql;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.Bounds;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.sql.Operation;
import dev.logbridge.dsl.sql.Position;
import dev.logbridge.dsl.sql.Term;
import dev.logbridge.dsl.sql.TextSearch;
import dev.logbridge.dsl.time.DateFormat;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.mapping.FieldMapping;
import dev.logbridge.translator.mapping.ValueFormat;
import dev.logbridge.translator.query.QueryTranslator;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.lucene.util.automaton.Operations;
import org.apache.lucene.util.automaton.RegExp;

/** A condition between a field and constants is the query that a search would send, and uses the same indexes. */
record FieldConditions(Scalars scalars, RowScope rows) {
    private static final DateFormat INSTANTS = DateFormat.of("strict_date_optional_time_nanos");

    /** Empty for any other condition. */
    Optional<Filter> filter(Term.Call call, boolean truth) {
        List<Term> arguments = call.arguments();
        if (call.operation() == Operation.MATCH || call.operation() == Operation.QUERY) {
            Filter found = translate(() -> textSearch(call), call);
            return Optional.of(truth ? found : Filter.not(found));
        }
        boolean leads = rows.field(arguments.getFirst()).isPresent() || call.operation() == Operation.IN;
        List<Term> ordered = leads ? arguments : arguments.reversed();
        String name = rows.field(ordered.getFirst()).orElse(null);
        if (name == null) {
            return Optional.empty();
        }
        Position at = scalars.setting().at(ordered.getFirst());
        FieldMapping field = scalars.setting().fields().require(name, at);
        if (call.operation() == Operation.IS_NULL) {
            return Optional.of(truth ? Filter.not(exists(name, call)) : exists(name, call));
        }
        List<Operand> others = ordered.stream().skip(1).map(scalars::compile).toList();
        if (!others.stream().allMatch(Operand::isConstant)) {
            return Optional.empty();
        }
        String exact = scalars.setting().fields().exact(name, at);
        List<Scalar> values = others.stream()
                .filter(other -> !other.isNull())
                .map(other -> scalar(other, field, call))
                .toList();
        if (values.isEmpty() || (!truth && values.size() < others.size())) {
            return Optional.of(Filter.NONE);
        }
        Filter found = translate(() -> query(call.operation(), exact, field, values, leads), call);
        // A text that is too long for its keyword differs from every constant that fits, but any pattern may match it.
        boolean isEquality = call.operation() == Operation.EQUAL || call.operation() == Operation.IN;
        return Optional.of(truth ? found : Filter.allOf(exists(isEquality ? name : exact, call), Filter.not(found)));
    }

    private static Query query(
            Operation operation, String name, FieldMapping field, List<Scalar> values, boolean fieldLeads) {
        Scalar value = values.getFirst();
        boolean isTime = Fields.typeOf(field).isTime();
        boolean inclusive = operation != Operation.LESS;
        return switch (operation) {
            case EQUAL, IN ->
                isTime
                        ? Query.anyOf(values.stream()
                                .<Query>map(time -> new Query.Range(name, Bounds.exactly(time), INSTANTS, null))
                                .toList())
                        : values.size() == 1 ? new Query.Term(name, value, false) : new Query.Terms(name, values);
            case LIKE ->
                value.text().isEmpty()
                        ? new Query.Term(name, value, false)
                        : new Query.Wildcard(name, value.text(), false, Query.ALL_TERMS);
            case RLIKE ->
                new Query.Regexp(
                        name,
                        value.text(),
                        RegExp.ALL,
                        false,
                        Operations.DEFAULT_DETERMINIZE_WORK_LIMIT,
                        Query.ALL_TERMS);
            default ->
                new Query.Range(
                        name,
                        fieldLeads
                                ? new Bounds(null, false, value, inclusive)
                                : new Bounds(value, inclusive, null, false),
                        isTime ? INSTANTS : null,
                        null);
        };
    }

    private Scalar scalar(Operand constant, FieldMapping field, Term term) {
        Value value = constant.constant();
        if (Fields.typeOf(field).isTime()) {
            Instant time = switch (value) {
                case Value.Text(String text) -> new Casts(scalars.setting()).time(text, term);
                case Value.Whole(long millis) -> Instant.ofEpochMilli(millis);
                default -> throw mismatch(constant, field, term);
            };
            // With every digit given, no bound is rounded up.
            return new Scalar.Text(Cells.NANOS.format(time.atOffset(ZoneOffset.UTC)));
        }
        return switch (value) {
            case Value.Whole _ when constant.type().isTime() -> throw mismatch(constant, field, term);
            case Value.Whole(long number) -> new Scalar.Whole(number);
            case Value.Real(double number) -> new Scalar.Fraction(number);
            case Value.Bool(boolean truth) -> new Scalar.Bool(truth);
            default -> new Scalar.Text(ValueFormat.RAW.print(value));
        };
    }

    private RequestException mismatch(Operand constant, FieldMapping field, Term term) {
        return scalars.setting()
                .at(term)
                .problem("cannot compare [" + field.name() + "] of type [" + field.typeName()
                        + "] with a value of type [" + constant.type().typeName() + "]");
    }

    private Query textSearch(Term.Call call) {
        List<Term> arguments = call.arguments();
        int text = call.operation() == Operation.MATCH ? 1 : 0;
        String words = scalars.constantText(arguments.get(text));
        String options = arguments.size() > text + 1 ? scalars.constantText(arguments.getLast()) : "";
        if (call.operation() == Operation.QUERY) {
            return TextSearch.queryString(words, options);
        }
        Term fields = arguments.getFirst();
        if (fields instanceof Term.Name(String name)) {
            scalars.setting().fields().require(name, scalars.setting().at(fields));
            return TextSearch.match(name, words, options);
        }
        return TextSearch.multiMatch(scalars.constantText(fields), words, options);
    }

    private Filter exists(String name, Term term) {
        return translate(() -> new Query.Exists(name), term);
    }

    private Filter translate(Supplier<Query> query, Term term) {
        try {
            return QueryTranslator.translate(query.get(), scalars.setting().targets());
        } catch (RequestException e) {
            RequestException cause = e.rootCause();
            throw e.isRefusal() || cause.status() != 400 || cause.type().equals("verification_exception")
                    ? e
                    : scalars.setting().at(term).problem(cause.reason());
        }
    }
}
