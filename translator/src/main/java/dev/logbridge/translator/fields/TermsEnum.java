package dev.logbridge.translator.fields;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.QueryListener;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.ValueType;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Calculation;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.Step;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.index.FieldScope;
import dev.logbridge.translator.index.Targets;
import dev.logbridge.translator.mapping.FieldKind;
import dev.logbridge.translator.search.Matching;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code _terms_enum}: the first values of a keyword field that start with some text, for autocompletion. */
public record TermsEnum(
        String field,
        String prefix,
        boolean caseInsensitive,
        @Nullable String searchAfter,
        int size,
        Duration timeout,
        Query indexFilter) {
    private static final int MAX_SIZE = 10_000;

    public static TermsEnum parse(JsonValue body) {
        JsonObject object = body.object();
        var request = new TermsEnum(
                object.get("field")
                        .map(JsonValue::text)
                        .orElseThrow(() -> RequestException.validation("field cannot be null")),
                object.text("string", ""),
                object.bool("case_insensitive", false),
                object.get("search_after").map(JsonValue::text).orElse(null),
                object.intValue("size", 10),
                TimeValue.parse(object.text("timeout", "1s"), "timeout"),
                object.get("index_filter").map(IndexFilter::parse).orElse(Query.MATCH_ALL));
        object.finish();
        if (request.size < 1 || request.size > MAX_SIZE) {
            throw RequestException.validation("[size] must be between 1 and " + MAX_SIZE);
        }
        return request;
    }

    public Reply run(Targets all) {
        Targets targets = IndexFilter.apply(indexFilter, all);
        Optional<List<String>> found = targets.indices().isEmpty() ? Optional.of(List.of()) : find(targets);
        int shards = all.indices().size();
        return (json, _) -> {
            json.writeStartObject();
            json.writeObjectFieldStart("_shards");
            json.writeNumberField("total", shards);
            json.writeNumberField("successful", shards);
            json.writeNumberField("failed", 0);
            json.writeEndObject();
            Names.write(json, "terms", found.orElse(List.of()).stream().limit(size));
            json.writeBooleanField(
                    "complete", found.filter(terms -> terms.size() <= size).isPresent());
            json.writeEndObject();
        };
    }

    /** One term more than asked for tells whether the list is complete. Empty if time ran out. */
    private Optional<List<String>> find(Targets targets) {
        Expression values = targets.expression(this::keywords);
        Test test = caseInsensitive ? new Test.Pattern(anyCase(prefix) + ".*") : new Test.Prefix(prefix);
        Expression wanted = new Expression.Where(values, test);
        if (searchAfter != null) {
            wanted = new Expression.Where(wanted, new Test.Range(new Value.Text(searchAfter), false, null, false));
        }
        GroupedQuery query = GroupedQuery.of(
                targets.namespaces(),
                Filter.allOf(Matching.filter(Query.MATCH_ALL, targets), new Filter.Matches(values, test)),
                List.of(new Step.GroupBy(wanted)),
                List.of(Calculation.COUNT),
                new Selection(Filter.ALL, List.of(), 0, size + 1, size + 1));
        try {
            View view = targets.view().observed(timeout.isPositive() ? timeout : null, QueryListener.NONE);
            return Optional.of(view.aggregate(query).stream()
                    .map(group -> group.keys().getFirst().asText())
                    .toList());
        } catch (PlatformException e) {
            if (e.kind() != PlatformException.Kind.TIMED_OUT) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private Expression keywords(FieldScope scope) {
        return scope.field(field)
                .map(mapping -> {
                    if (mapping.kind() == FieldKind.IP) {
                        throw RequestException.unsupported("[_terms_enum] on the [ip] field [" + field + "]");
                    }
                    if (mapping.kind().family() != FieldKind.Family.KEYWORD) {
                        return new Expression.Nothing(ValueType.STRING);
                    }
                    Expression values = scope.read(mapping);
                    return mapping.nestedPath()
                            .<Expression>map(path -> new Expression.InElements(path, Filter.ALL, values))
                            .orElse(values);
                })
                .orElse(new Expression.Nothing(ValueType.STRING));
    }

    /** Elasticsearch ignores the case of ASCII letters only. */
    private static String anyCase(String text) {
        return text.codePoints()
                .mapToObj(c -> c < 128 && Character.isLetter(c)
                        ? "[" + (char) Character.toLowerCase(c) + (char) Character.toUpperCase(c) + "]"
                        : "\\x{" + Integer.toHexString(c) + "}")
                .collect(Collectors.joining());
    }
}
