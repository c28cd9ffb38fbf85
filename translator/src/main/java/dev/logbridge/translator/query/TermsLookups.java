package dev.logbridge.translator.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.RawQuery;
import dev.logbridge.platform.query.Test;
import dev.logbridge.translator.index.Targets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the documents that {@code terms} queries take their values from, each once. */
final class TermsLookups {
    private final Targets targets;
    private final Map<Query.TermsLookup, List<Scalar>> fetched = new HashMap<>();

    TermsLookups(Targets targets) {
        this.targets = targets;
    }

    /** Runs before translation, so that a failed lookup is not reported as a shard's failure. */
    void fetchAll(Query query) {
        if (query instanceof Query.TermsLookup lookup) {
            values(lookup);
        }
        query.children().forEach(this::fetchAll);
    }

    List<Scalar> values(Query.TermsLookup lookup) {
        return fetched.computeIfAbsent(lookup, this::fetch);
    }

    private List<Scalar> fetch(Query.TermsLookup lookup) {
        try (Targets source = targets.open(lookup.index())) {
            if (source.indices().size() != 1) {
                throw RequestException.illegalArgument("a terms lookup needs one index, but [" + lookup.index()
                        + "] names " + source.indices().size());
            }
            Filter byId = new Filter.Matches(Expression.Property.ID, Test.is(new Value.Text(lookup.id())));
            var find = new RawQuery(source.namespaces(), byId, List.of(), List.of(), List.of(), 0, 1);
            var values = new ArrayList<Scalar>();
            for (StoredLog log : source.view().fetch(source.view().find(find))) {
                collect(Json.parse(log.source()).node(), lookup.path() + ".", values);
            }
            return values;
        }
    }

    /** @param path what is left of the path, with a dot after each part; one key may hold several parts */
    private static void collect(JsonNode node, String path, List<Scalar> values) {
        if (node.isArray()) {
            node.forEach(element -> collect(element, path, values));
        } else if (node.isObject()) {
            for (Map.Entry<String, JsonNode> entry : node.properties()) {
                if (path.startsWith(entry.getKey() + ".")) {
                    collect(entry.getValue(), path.substring(entry.getKey().length() + 1), values);
                }
            }
        } else if (path.isEmpty() && !node.isNull()) {
            values.add(new JsonValue(node, "").scalar());
        }
    }
}
