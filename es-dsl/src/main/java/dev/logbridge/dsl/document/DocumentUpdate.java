package dev.logbridge.dsl.document;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.script.Script;
import dev.logbridge.dsl.search.SourceFilter;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The body of an update.
 *
 * @param upsert the document to store if there is none yet
 */
public record DocumentUpdate(Change change, @Nullable String upsert) {
    public sealed interface Change {}

    /** @param document JSON to merge into the stored document */
    public record Merge(String document, boolean detectNoop) implements Change {}

    /** @param onUpsert the script also runs on the upsert document */
    public record Scripted(Script script, boolean onUpsert) implements Change {}

    /** The body may repeat options of the action, and then overrides them. */
    public static Write.Update parse(WriteAction action, JsonValue json) {
        JsonObject body = json.object();
        Optional<String> document = body.get("doc").map(DocumentUpdate::document);
        Optional<Script> script = body.get("script").map(Script::parse);
        Optional<String> upsert = body.get("upsert").map(DocumentUpdate::document);
        boolean documentAsUpsert = body.bool("doc_as_upsert", false);
        boolean scriptedUpsert = body.bool("scripted_upsert", false);
        boolean detectNoop = body.bool("detect_noop", true);
        WriteAction complete = withOptions(action, body);
        body.rest().keySet().stream().findFirst().ifPresent(key -> {
            throw new RequestException(400, "x_content_parse_exception", "[UpdateRequest] unknown field [" + key + "]");
        });
        if (script.isPresent() == document.isPresent()) {
            throw RequestException.validation(
                    script.isPresent() ? "can't provide both script and doc" : "script or doc is missing");
        }
        if (documentAsUpsert && document.isEmpty()) {
            throw RequestException.validation("doc must be specified if doc_as_upsert is enabled");
        }
        if (complete.condition() instanceof WriteCondition.SequenceNumber && (documentAsUpsert || upsert.isPresent())) {
            throw RequestException.validation("compare and write operations can not be used with upsert");
        }
        Change change = script.<Change>map(present -> new Scripted(present, scriptedUpsert))
                .orElseGet(() -> new Merge(document.orElseThrow(), detectNoop));
        return new Write.Update(
                complete, new DocumentUpdate(change, (documentAsUpsert ? document : upsert).orElse(null)));
    }

    private static String document(JsonValue value) {
        return value.object().value().json();
    }

    private static WriteAction withOptions(WriteAction action, JsonObject body) {
        WriteCondition condition = WriteCondition.of(
                body.get("if_seq_no").map(JsonValue::longValue).orElse(null),
                body.get("if_primary_term").map(JsonValue::longValue).orElse(null),
                null,
                null);
        return new WriteAction(
                        action.kind(),
                        action.index(),
                        action.type(),
                        action.id(),
                        action.routing(),
                        action.pipeline(),
                        condition instanceof WriteCondition.None ? action.condition() : condition,
                        action.retryOnConflict(),
                        action.requirements(),
                        body.get("_source").map(SourceFilter::parse).orElse(action.returnedSource()))
                .validated();
    }
}
