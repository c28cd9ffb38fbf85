package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.ByQueryRequest;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.translator.index.Index;
import dev.logbridge.translator.script.ScriptInterpreter;
import dev.logbridge.translator.search.SourceWriter;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns each document that a query found into the write that the request wants for it. */
final class ByQueryWrites {
    private final ByQueryRequest.Operation operation;
    private final @Nullable ScriptInterpreter script;
    private final long now;

    ByQueryWrites(ByQueryRequest request, long now) {
        Script source = request.script();
        this.operation = request.operation();
        this.script = source == null ? null : ScriptInterpreter.of(source, "ctx");
        this.now = now;
    }

    /** Empty if the script chose to leave the document alone. */
    Optional<Write> of(Index index, StoredLog log) {
        var unchanged = new WriteCondition.SequenceNumber(log.operation(), DocumentErrors.PRIMARY_TERM);
        if (!(operation instanceof ByQueryRequest.Delete) && !index.mapping().sourceEnabled()) {
            throw RequestException.illegalArgument(
                    "[" + index.name() + "][_doc][" + log.id() + "] didn't store _source");
        }
        return switch (operation) {
            case ByQueryRequest.Delete _ ->
                Optional.of(new Write.Delete(
                        WriteAction.of(WriteKind.DELETE, index.name(), log.id(), log.routing(), unchanged)));
            case ByQueryRequest.Update(String pipeline) ->
                scripted(
                        index,
                        log,
                        action(WriteKind.INDEX, index.name(), log.id(), log.routing(), pipeline, unchanged));
            case ByQueryRequest.Copy copy -> {
                WriteCondition condition = copy.versionType() == null
                        ? WriteCondition.NONE
                        : WriteCondition.of(null, null, log.version(), copy.versionType());
                byte[] source = SourceWriter.of(copy.source()).apply(log.source());
                String routing = Objects.requireNonNullElse(copy.routing(), log.routing());
                yield scripted(
                        index,
                        new StoredLog(log.id(), log.version(), log.operation(), log.routing(), source),
                        action(copy.kind(), copy.index(), log.id(), routing, copy.pipeline(), condition));
            }
        };
    }

    private Optional<Write> scripted(Index index, StoredLog log, WriteAction planned) {
        if (script == null) {
            return Optional.of(Write.Put.of(planned, log.source()));
        }
        var context = new ScriptContext(index.name(), log, "index", now);
        context.run(script);
        WriteAction action = redirected(planned, index, log, context);
        return switch (context.operation()) {
            case "index" -> Optional.of(Write.Put.of(action, context.source()));
            case "noop" -> Optional.empty();
            case "delete" ->
                Optional.of(new Write.Delete(WriteAction.of(
                                WriteKind.DELETE, action.index(), action.id(), action.routing(), action.condition())
                        .validated()));
            default ->
                throw RequestException.illegalArgument("Operation type [" + context.operation()
                        + "] not allowed, only [noop, index, delete] are allowed");
        };
    }

    /** A script may send a copy elsewhere, but may not move a document that is updated in place. */
    private WriteAction redirected(WriteAction planned, Index index, StoredLog log, ScriptContext context) {
        String name = changed(context, "_index", index.name(), planned.index());
        String id = changed(context, "_id", log.id(), log.id());
        String routing = changed(context, "_routing", log.routing(), planned.routing());
        String version = changed(context, "_version", Long.toString(log.version()), "kept");
        if (!version.equals("kept") && !version.isEmpty()) {
            throw RequestException.unsupported("setting [ctx._version] to a number");
        }
        return planned.redirected(
                        name,
                        id.isEmpty() ? null : id,
                        routing,
                        version.isEmpty() ? WriteCondition.NONE : planned.condition())
                .validated();
    }

    private String changed(ScriptContext context, String key, String original, String otherwise) {
        String value = Objects.requireNonNullElse(context.text(key), "");
        if (value.equals(original)) {
            return otherwise;
        }
        if (operation instanceof ByQueryRequest.Update) {
            throw RequestException.illegalArgument("Modifying [" + key + "] not allowed");
        }
        return value;
    }

    private static WriteAction action(
            WriteKind kind,
            String index,
            String id,
            String routing,
            @Nullable String pipeline,
            WriteCondition condition) {
        return new WriteAction(
                        kind,
                        index,
                        WriteAction.DEFAULT_TYPE,
                        id,
                        routing,
                        pipeline,
                        condition,
                        0,
                        WriteAction.Requirements.NONE,
                        null)
                .validated();
    }
}
