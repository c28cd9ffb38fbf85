package dev.logbridge.gateway.api;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.BulkParser;
import dev.logbridge.dsl.document.DocumentGet;
import dev.logbridge.dsl.document.DocumentUpdate;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.dsl.search.SourceFilter;
import dev.logbridge.gateway.Services;
import dev.logbridge.gateway.http.Request;
import dev.logbridge.gateway.http.Response;
import dev.logbridge.gateway.http.Router;
import dev.logbridge.gateway.http.Rule;
import dev.logbridge.translator.document.DocumentReader;
import dev.logbridge.translator.document.DocumentWriter;
import dev.logbridge.translator.document.Refresh;
import java.util.List;

/** Bulk and single-document writes and reads. */
final class DocumentRoutes {
    /** There is one copy of the data, and a write is answered once it is on disk, so the last two change nothing. */
    private static final List<String> WRITE = List.of("refresh", "routing", "timeout", "wait_for_active_shards");

    /** No error quotes the source, so {@code include_source_on_error} has nothing to hide. */
    private static final List<String> STORING =
            List.of("pipeline", "require_alias", "require_data_stream", "include_source_on_error");

    private static final List<String> SOURCE =
            List.of("_source", "_source_includes", "_source_excludes", "_source_include", "_source_exclude");
    private static final List<String> CONDITION = List.of("if_seq_no", "if_primary_term", "version", "version_type");
    private static final List<String> READ = List.of("preference", "realtime", "refresh", "routing", "stored_fields");

    private final DocumentWriter writer;
    private final DocumentReader reader;

    DocumentRoutes(Services services) {
        writer = services.documents().writer();
        reader = services.documents().reader();
    }

    void register(Router router) {
        router.on(Rule.WRITE, "POST,PUT", "/_bulk", "/{index}/_bulk")
                .params(WRITE)
                .params(SOURCE)
                .params(STORING)
                .params("type")
                .handle(this::bulk);
        router.on(Rule.WRITE, "POST", "/{index}/_doc")
                .params(WRITE)
                .params(CONDITION)
                .params(STORING)
                .params("op_type")
                .handle(request -> put(request, operationType(request, "create")));
        router.on(Rule.WRITE, "PUT,POST", "/{index}/_doc/{id}")
                .params(WRITE)
                .params(CONDITION)
                .params(STORING)
                .params("op_type")
                .handle(request -> put(request, operationType(request, "index")));
        router.on(Rule.WRITE, "PUT,POST", "/{index}/_create/{id}")
                .params(WRITE)
                .params(CONDITION)
                .params(STORING)
                .params("op_type")
                .handle(this::create);
        router.on(Rule.WRITE, "POST", "/{index}/_update/{id}")
                .params(WRITE)
                .params(CONDITION)
                .params(SOURCE)
                .params("retry_on_conflict", "require_alias", "lang")
                .handle(request ->
                        write(request, DocumentUpdate.parse(action(request, WriteKind.UPDATE), request.json())));
        router.on(Rule.WRITE, "DELETE", "/{index}/_doc/{id}")
                .params(WRITE)
                .params(CONDITION)
                .handle(request -> write(
                        request,
                        new Write.Delete(action(request, WriteKind.DELETE).validated())));
        router.on(Rule.READ, "GET,HEAD", "/{index}/_doc/{id}")
                .params(READ)
                .params(SOURCE)
                .params("version", "version_type")
                .handle(request -> Response.of(reader.get(get(request), request.bool("refresh", false))));
        router.on(Rule.READ, "GET,HEAD", "/{index}/_source/{id}")
                .params(READ)
                .params(SOURCE)
                .params("version", "version_type")
                .handle(request -> Response.of(reader.source(get(request), request.bool("refresh", false))));
        router.on(Rule.READ, "GET,POST", "/_mget", "/{index}/_mget")
                .params(READ)
                .params(SOURCE)
                .handle(request -> Response.of(
                        reader.multiGet(get(request).expand(request.json()), request.bool("refresh", false))));
    }

    private Response bulk(Request request) {
        Refresh refresh = refresh(request);
        return Response.of(writer.bulk(BulkParser.parse(request.body(), action(request, WriteKind.INDEX)), refresh));
    }

    private Response create(Request request) {
        if (operationType(request, "create") != WriteKind.CREATE) {
            throw RequestException.illegalArgument(
                    "opType must be 'create', found: [" + request.param("op_type", "") + "]");
        }
        return put(request, WriteKind.CREATE);
    }

    private Response put(Request request, WriteKind kind) {
        return write(request, Write.Put.of(action(request, kind).validated(), request.requiredBody()));
    }

    private Response write(Request request, Write write) {
        return Response.of(writer.single(write, refresh(request)));
    }

    private static Refresh refresh(Request request) {
        return Refresh.parse(request.param("refresh", "false"));
    }

    private static WriteKind operationType(Request request, String fallback) {
        return WriteKind.ofOperationType(request.param("op_type", fallback));
    }

    private static WriteAction action(Request request, WriteKind kind) {
        return new WriteAction(
                kind,
                request.optionalPath("index").orElse(""),
                WriteAction.DEFAULT_TYPE,
                request.optionalPath("id").orElse(null),
                request.param("routing", ""),
                request.param("pipeline").orElse(null),
                WriteCondition.of(
                        request.longParam("if_seq_no").orElse(null),
                        request.longParam("if_primary_term").orElse(null),
                        request.longParam("version").orElse(null),
                        request.param("version_type").orElse(null)),
                request.intParam("retry_on_conflict", 0),
                new WriteAction.Requirements(
                        request.bool("require_alias", false), request.bool("require_data_stream", false)),
                SourceFilter.fromParameters(request::param).orElse(null));
    }

    private static DocumentGet get(Request request) {
        WriteCondition.isExternal(request.param("version_type", "internal"));
        return new DocumentGet(
                request.optionalPath("index").orElse(""),
                request.optionalPath("id").isPresent() ? WriteAction.DEFAULT_TYPE : null,
                request.optionalPath("id").orElse(""),
                request.param("routing", ""),
                SourceFilter.fromParameters(request::param).orElse(null),
                request.list("stored_fields"),
                request.longParam("version").filter(version -> version >= 0).orElse(null));
    }
}
