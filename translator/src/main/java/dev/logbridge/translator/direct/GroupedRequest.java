package dev.logbridge.translator.direct;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.platform.Value;
import dev.logbridge.platform.query.Expression;
import dev.logbridge.platform.query.Filter;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Selection;
import dev.logbridge.platform.query.SortKey;
import dev.logbridge.platform.query.Step;
import dev.logbridge.translator.Reply;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Calculations per group. Each row of the reply is one object: its keys, then its results. */
final class GroupedRequest {
    private GroupedRequest() {}

    static Reply run(JsonObject request, Scope scope, List<Column> buckets, int maxGroups) {
        var keys = new ArrayList<>(buckets);
        request.get("group_by").ifPresent(fields -> fields.oneOrMany().forEach(field -> keys.add(scope.keys(field))));
        List<Measure> measures = measures(request, scope);
        Map<String, Column> columns = columns(keys, measures);
        List<SortKey> order = Scope.sort(
                request,
                name -> Optional.ofNullable(columns.get(name.text()))
                        .orElseThrow(() -> name.invalid("expected one of " + columns.keySet()))
                        .values());
        int limit = Scope.count(request, "limit", Selection.UNLIMITED, maxGroups);
        GroupedQuery query = GroupedQuery.of(
                scope.targets().namespaces(),
                scope.wholeFilter(request),
                keys.stream().<Step>map(key -> new Step.GroupBy(key.values())).toList(),
                measures.stream().map(Measure::calculation).toList(),
                new Selection(Filter.ALL, order, 0, limit, maxGroups));
        request.finish();
        return reply(
                columns.values(),
                limit == 0 ? List.of() : scope.targets().view().aggregate(query));
    }

    private static List<Measure> measures(JsonObject request, Scope scope) {
        var measures = new ArrayList<Measure>();
        request.get("calculations")
                .map(JsonValue::object)
                .ifPresent(named -> named.rest()
                        .forEach((name, spec) -> measures.add(Measure.parse(name, measures.size(), spec, scope))));
        return measures.isEmpty() ? List.of(Measure.count("count", 0)) : measures;
    }

    private static Map<String, Column> columns(List<Column> keys, List<Measure> measures) {
        var all = new ArrayList<Column>();
        for (Column key : keys) {
            var value = new Expression.Key(all.size(), key.values().type());
            all.add(new Column(key.name(), value, key.format(), key.isTime()));
        }
        measures.forEach(measure -> all.add(measure.column()));
        var byName = new LinkedHashMap<String, Column>();
        for (Column column : all) {
            if (byName.put(column.name(), column) != null) {
                throw RequestException.parsing("two columns of the reply would be named [" + column.name() + "]");
            }
        }
        return byName;
    }

    private static Reply reply(Collection<Column> columns, List<Group> groups) {
        return (json, _) -> {
            json.writeStartObject();
            json.writeArrayFieldStart("rows");
            for (Group group : groups) {
                Iterator<Value> cells = Stream.concat(group.keys().stream(), group.results().stream())
                        .iterator();
                json.writeStartObject();
                for (Column column : columns) {
                    json.writeFieldName(column.name());
                    // A percentile arrives as a list of one.
                    column.write(
                            json, cells.next().asList().stream().findFirst().orElse(Value.NONE));
                }
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        };
    }
}
