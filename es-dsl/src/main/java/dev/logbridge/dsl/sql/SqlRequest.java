package dev.logbridge.dsl.sql;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.Scalar;
import dev.logbridge.dsl.query.Query;
import dev.logbridge.dsl.query.QueryParser;
import dev.logbridge.dsl.script.RuntimeField;
import dev.logbridge.dsl.time.TimeValue;
import dev.logbridge.dsl.time.Zones;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** The body of {@code POST /_sql}. */
public sealed interface SqlRequest {
    int MAX_FETCH_SIZE = 10_000;

    Paging paging();

    /** @param lenient a field with several values gives its least, where it would otherwise be an error */
    record First(
            SqlStatement statement,
            Query filter,
            List<RuntimeField> runtimeFields,
            ZoneId zone,
            int fetchSize,
            boolean lenient,
            Paging paging)
            implements SqlRequest {}

    record Next(String cursor, Paging paging) implements SqlRequest {}

    /** What may change from one page to the next. */
    record Paging(boolean columnar, Duration timeout, Duration keepAlive) {}

    static SqlRequest parse(JsonValue json) {
        JsonObject body = json.object();
        readClient(body);
        body.refuse("catalog", "wait_for_completion_timeout", "keep_on_completion", "keep_alive");
        // No index is frozen, and an answer is never partial.
        body.bool("index_include_frozen", false);
        body.bool("allow_partial_search_results", false);
        var paging = new Paging(
                body.bool("columnar", false),
                duration(body, "request_timeout", "90s"),
                duration(body, "page_timeout", "45s"));
        String cursor = body.text("cursor", "");
        if (!cursor.isEmpty()) {
            // Clients send the first request again with the cursor added. As in Elasticsearch, the cursor decides.
            body.ignore(
                    "query",
                    "params",
                    "filter",
                    "runtime_mappings",
                    "time_zone",
                    "fetch_size",
                    "field_multi_value_leniency");
            body.finish();
            return new Next(cursor, paging);
        }
        String sql = body.text("query", "");
        if (sql.isBlank()) {
            throw RequestException.validation("one of [query] or [cursor] is required");
        }
        int fetchSize = body.intValue("fetch_size", 1000);
        if (fetchSize < 1 || fetchSize > MAX_FETCH_SIZE) {
            throw body.require("fetch_size").invalid("expected a number from 1 to " + MAX_FETCH_SIZE);
        }
        List<Optional<Scalar>> parameters = body.get("params").map(JsonValue::array).orElse(List.of()).stream()
                .map(value -> value.isNull() ? Optional.<Scalar>empty() : Optional.of(value.scalar()))
                .toList();
        var request = new First(
                StatementReader.read(sql, parameters),
                body.get("filter").map(QueryParser::parse).orElse(Query.MATCH_ALL),
                body.get("runtime_mappings").map(RuntimeField::parseAll).orElse(List.of()),
                Zones.parse(body.text("time_zone", "Z")),
                fetchSize,
                body.bool("field_multi_value_leniency", false),
                paging);
        body.finish();
        return request;
    }

    /** The cursor that {@code POST /_sql/close} names. */
    static String parseClose(JsonValue json) {
        JsonObject body = json.object();
        readClient(body);
        String cursor = body.require("cursor").text();
        body.finish();
        return cursor;
    }

    /** Elastic's drivers speak a binary protocol of their own. */
    private static void readClient(JsonObject body) {
        body.ignore("client_id", "version");
        if (!body.text("mode", "plain").equalsIgnoreCase("plain")) {
            body.refuse("mode");
        }
        if (body.bool("binary_format", false)) {
            body.refuse("binary_format");
        }
    }

    private static Duration duration(JsonObject body, String key, String fallback) {
        Duration duration = TimeValue.parse(body.text(key, fallback), key);
        if (!duration.isPositive() || duration.compareTo(Duration.ofDays(1)) > 0) {
            throw body.require(key).invalid("expected a time above 0 and of at most a day");
        }
        return duration;
    }
}
