package dev.logbridge.translator.query;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.index.Targets;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/** The answer of {@code _validate/query}: whether each index can run a query. */
public final class QueryValidation implements Reply {
    /** How much is said about each index. */
    public enum Detail {
        NONE,
        INDICES,
        SHARDS
    }

    /** @param text the filter that the query becomes, or the reason why it cannot */
    private record Outcome(String index, boolean valid, String text) {}

    private final List<Outcome> outcomes;
    private final Detail detail;

    private QueryValidation(List<Outcome> outcomes, Detail detail) {
        this.outcomes = outcomes;
        this.detail = detail;
    }

    /** @param query may fail, for faults that Elasticsearch finds on its shards and Logbridge while parsing */
    public static QueryValidation of(Supplier<Query> query, Targets targets, Detail detail) {
        var outcomes = new ArrayList<Outcome>();
        for (var scope : targets.scopes()) {
            boolean valid = true;
            String text;
            try {
                Filter filter = QueryTranslator.translate(query.get(), scope.targets());
                text = filter.equals(Filter.ALL) ? "*:*" : filter.toString();
            } catch (RequestException e) {
                if (e.status() != 400) {
                    throw e;
                }
                valid = false;
                text = e.rootCause().reason();
            }
            for (Index index : scope.indices()) {
                outcomes.add(new Outcome(index.name(), valid, text));
            }
        }
        outcomes.sort(Comparator.comparing(Outcome::index));
        return new QueryValidation(outcomes, detail);
    }

    /** For a request that could not be read, and so reached no index. */
    public static Reply unreadable(RequestException failure, boolean explain) {
        return (json, _) -> {
            json.writeStartObject();
            json.writeBooleanField("valid", false);
            if (explain) {
                json.writeStringField("error", failure.reason());
            }
            json.writeEndObject();
        };
    }

    @Override
    public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
        json.writeStartObject();
        json.writeObjectFieldStart("_shards");
        json.writeNumberField("total", outcomes.size());
        json.writeNumberField("successful", outcomes.size());
        json.writeNumberField("failed", 0);
        json.writeEndObject();
        json.writeBooleanField("valid", outcomes.stream().allMatch(Outcome::valid));
        if (detail != Detail.NONE && !outcomes.isEmpty()) {
            json.writeArrayFieldStart("explanations");
            for (Outcome outcome : outcomes) {
                json.writeStartObject();
                json.writeStringField("index", outcome.index());
                if (detail == Detail.SHARDS) {
                    json.writeNumberField("shard", 0);
                }
                json.writeBooleanField("valid", outcome.valid());
                json.writeStringField(outcome.valid() ? "explanation" : "error", outcome.text());
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        json.writeEndObject();
    }
}
