package dev.logbridge.dsl.search;

import dev.logbridge.dsl.JsonObject;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.highlight.Highlight;
import dev.logbridge.dsl.script.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What each hit carries, for a search, {@code top_hits} and {@code inner_hits} alike.
 *
 * @param identified false for {@code stored_fields: _none_}, whose hits have no {@code _id}
 */
public record HitOptions(
        SourceFilter source,
        boolean identified,
        List<String> storedFields,
        List<FieldRequest> docValueFields,
        List<FieldRequest> fields,
        List<ScriptField> scriptFields,
        @Nullable Highlight highlight,
        boolean version,
        boolean seqNoPrimaryTerm,
        boolean trackScores) {
    private static final String NO_STORED_FIELDS = "_none_";

    public record ScriptField(String name, Script script) {}

    public HitOptions {
        storedFields = List.copyOf(storedFields);
        docValueFields = List.copyOf(docValueFields);
        fields = List.copyOf(fields);
        scriptFields = List.copyOf(scriptFields);
    }

    /** Reads its own keys, and leaves the others to the caller. */
    public static HitOptions parse(JsonObject object) {
        if (object.bool("explain", false)) {
            throw RequestException.unsupported("[explain]: there are no relevance scores to explain");
        }
        Optional<List<String>> stored = object.get("stored_fields").map(JsonValue::texts);
        List<String> storedNames = stored.orElse(List.of());
        List<ScriptField> scriptFields =
                object.get("script_fields").map(HitOptions::scriptFields).orElse(List.of());
        List<FieldRequest> fields = fieldRequests(object, "fields");
        SourceFilter source = object.get("_source")
                .map(SourceFilter::parse)
                .orElse(stored.isEmpty() && scriptFields.isEmpty() ? SourceFilter.ALL : SourceFilter.NONE);
        if (storedNames.contains("_source")) {
            source = new SourceFilter(true, source.includes(), source.excludes());
        }
        boolean identified = !storedNames.contains(NO_STORED_FIELDS);
        if (!identified) {
            checkNothingStoredIsNeeded(storedNames, source, fields);
        }
        return new HitOptions(
                source,
                identified,
                identified ? storedNames : List.of(),
                fieldRequests(object, "docvalue_fields"),
                fields,
                scriptFields,
                object.get("highlight").map(Highlight::parse).orElse(null),
                object.bool("version", false),
                object.bool("seq_no_primary_term", false),
                object.bool("track_scores", false));
    }

    public HitOptions withDocValueField(String field) {
        if (docValueFields.stream().anyMatch(request -> request.pattern().equals(field))) {
            return this;
        }
        List<FieldRequest> extended = new ArrayList<>(docValueFields);
        extended.add(new FieldRequest(field, null, false));
        return new HitOptions(
                source,
                identified,
                storedFields,
                extended,
                fields,
                scriptFields,
                highlight,
                version,
                seqNoPrimaryTerm,
                trackScores);
    }

    private static void checkNothingStoredIsNeeded(List<String> names, SourceFilter source, List<FieldRequest> fields) {
        if (names.size() > 1) {
            throw RequestException.illegalArgument("cannot combine _none_ with other fields");
        }
        if (source.enabled()) {
            throw RequestException.validation("[stored_fields] cannot be disabled if [_source] is requested");
        }
        if (!fields.isEmpty()) {
            throw RequestException.validation("[stored_fields] cannot be disabled when using the [fields] option");
        }
    }

    private static List<FieldRequest> fieldRequests(JsonObject object, String key) {
        return object.get(key).map(JsonValue::array).orElse(List.of()).stream()
                .map(FieldRequest::parse)
                .toList();
    }

    private static List<ScriptField> scriptFields(JsonValue value) {
        var fields = new ArrayList<ScriptField>();
        value.object().rest().forEach((name, definition) -> {
            JsonObject object = definition.object();
            if (object.bool("ignore_failure", false)) {
                throw RequestException.unsupported("[ignore_failure] at [" + definition.path() + "]");
            }
            fields.add(new ScriptField(name, Script.parse(object.require("script"))));
            object.finish();
        });
        return fields;
    }
}
