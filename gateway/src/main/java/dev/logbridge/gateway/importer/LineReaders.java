package dev.logbridge.gateway.importer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logbridge.dsl.Json;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The formats that have one log to a line. The gateway judges the JSON, so it is parsed once. */
final class LineReaders {
    private static final Set<String> ACTIONS = Set.of("index", "create", "update", "delete");
    /** A terminal's colour code, which would become part of the word after it. */
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]{0,40}m");

    private LineReaders() {}

    static void ndjson(TextFile file, Sink sink) throws IOException {
        for (String line = file.next(); line != null; line = file.next()) {
            Optional<String> problem = sourceProblem(file, line);
            if (problem.isPresent()) {
                sink.bad(file.number(), problem.get());
            } else {
                sink.log(file.number(), line.strip());
            }
        }
    }

    private static Optional<String> sourceProblem(TextFile file, String line) {
        return file.encodingProblem(line)
                .or(() -> line.stripLeading().startsWith("{") ? Optional.empty() : Optional.of("not a JSON object"));
    }

    /** @param toOneIndex drops the index that each action names, in favour of the one in the URL */
    static void bulk(TextFile file, boolean toOneIndex, Sink sink) throws IOException {
        for (String line = file.next(); line != null; line = file.next()) {
            long number = file.number();
            Optional<String> undecodable = file.encodingProblem(line);
            ObjectNode action = undecodable.isPresent() ? null : asAction(line);
            if (action == null) {
                sink.bad(number, undecodable.orElse("expected an action: index, create, update or delete"));
                continue;
            }
            if (toOneIndex) {
                ((ObjectNode) action.elements().next()).remove("_index");
            }
            if (action.has("delete")) {
                sink.action(number, action + "\n");
            } else {
                withSource(file, action, sink);
            }
        }
    }

    private static void withSource(TextFile file, ObjectNode action, Sink sink) throws IOException {
        long actionLine = file.number();
        String source = file.peek();
        if (source == null || asAction(source) != null) {
            sink.bad(actionLine, "the action has no source after it");
            return;
        }
        file.next();
        sourceProblem(file, source)
                .ifPresentOrElse(
                        problem -> sink.bad(file.number(), problem),
                        () -> sink.action(file.number(), action + "\n" + source.strip() + "\n"));
    }

    /** The line as a bulk action, if it is one. */
    static @Nullable ObjectNode asAction(String line) {
        int open = line.indexOf('"');
        int close = line.indexOf('"', open + 1);
        if (close < 0 || !ACTIONS.contains(line.substring(open + 1, close))) {
            return null;
        }
        try {
            return Json.MAPPER.readTree(line) instanceof ObjectNode action
                            && action.size() == 1
                            && action.elements().next().isObject()
                    ? action
                    : null;
        } catch (JsonProcessingException _) {
            return null;
        }
    }

    /** A line with no time of its own, as in a stack trace, takes that of the line before. */
    static void plain(TextFile file, Sink sink) throws IOException {
        String time = null;
        for (String raw = file.next(); raw != null; raw = file.next()) {
            Optional<String> problem = file.encodingProblem(raw);
            if (problem.isPresent()) {
                sink.bad(file.number(), problem.get());
                continue;
            }
            String line = raw.indexOf('\033') < 0 ? raw : COLOUR.matcher(raw).replaceAll("");
            Matcher start = Timestamps.ISO.matcher(line).region(line.startsWith("[") ? 1 : 0, line.length());
            if (start.lookingAt()) {
                time = Timestamps.strict(start);
            }
            ObjectNode log = Json.MAPPER.createObjectNode();
            if (time != null) {
                log.put("@timestamp", time);
            }
            sink.log(file.number(), log.put("message", line).toString());
        }
    }
}
