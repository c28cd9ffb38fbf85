package dev.logbridge.gateway.sql;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.sql.SqlRequest;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.sql.SqlPage;
import dev.logbridge.translator.sql.SqlService;
import java.util.Optional;

/** {@code /_sql}, and {@code /_xpack/sql} as version 6 calls it. */
public final class SqlRoutes {
    private final SqlService sql;

    public SqlRoutes(Services services) {
        sql = services.closeOnExit(new SqlService(
                services.catalog(),
                services.regions(),
                services.clock(),
                services.config().maxBuckets()));
    }

    public void register(Router router) {
        router.on(Rule.READ, "GET,POST", "/_sql", "/_xpack/sql")
                .params("delimiter")
                .handle(this::query);
        router.on(Rule.READ, "POST", "/_sql/close", "/_xpack/sql/close").handle(request -> {
            boolean closed = sql.closeCursor(SqlRequest.parseClose(request.requiredJson()));
            return Response.of((json, _) -> {
                json.writeStartObject();
                json.writeBooleanField("succeeded", closed);
                json.writeEndObject();
            });
        });
        router.on(Rule.READ, "GET,POST", "/_sql/translate", "/_xpack/sql/translate")
                .handle(_ -> {
                    throw RequestException.unsupported("[_sql/translate]: SQL never becomes a search body here");
                });
    }

    private Response query(Request request) {
        Optional<TextFormat> format = TextFormat.of(request);
        SqlRequest parsed = SqlRequest.parse(request.requiredJson());
        if (format.isPresent() && parsed.paging().columnar()) {
            throw RequestException.illegalArgument(
                    "Invalid use of [columnar] argument: cannot be used in combination with txt, csv or tsv formats");
        }
        SqlPage page = sql.run(parsed);
        if (format.isEmpty()) {
            return Response.of(page);
        }
        Response text = Response.text(format.get().write(page))
                .withHeader("content-type", format.get().contentType());
        String cursor = page.cursor();
        return cursor == null ? text : text.withHeader("Cursor", cursor);
    }
}
