package dev.logbridge.dsl.document;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.logbridge.dsl.Json;
import dev.logbridge.dsl.JsonValue;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Splits a bulk body into writes. Sources are not parsed here, and stay slices of the body.
 *
 * <p>A line that is not JSON fails its own item. An action that is JSON but asks for something impossible is a fault of
 * the client and not of one log, so it refuses the whole request before anything is stored.
 */
public final class BulkParser {
    private static final Pattern ACTION_START =
            Pattern.compile("\\s*\\{\\s*\"(index|create|update|delete)\"\\s*:\\s*\\{");
    private static final int ACTION_START_BYTES = 64;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] body;
    private final WriteAction defaults;
    private final List<Write> writes = new ArrayList<>();

    private final Set<String> indices = new HashSet<>();
    private int lineNumber;
    private int start;
    private int end;
    private int next;
    private int brokenItem = -1;

    private @Nullable WriteAction lastAction;
    private int lastActionStart;
    private int lastActionEnd;

    private BulkParser(byte[] body, WriteAction defaults) {
        this.body = body;
        this.defaults = defaults;
    }

    /** @param defaults the options given in the URL; its index is empty if the URL names none */
    public static List<Write> parse(byte[] body, WriteAction defaults) {
        if (body.length == 0) {
            throw new RequestException(400, "parse_exception", "request body is required");
        }
        return new BulkParser(body, defaults).parse();
    }

    private List<Write> parse() {
        while (advance()) {
            try {
                item(action());
            } catch (JsonProcessingException e) {
                unreadableAction(e);
            }
            Limit.BULK_ITEMS.check(writes.size());
        }
        if (writes.isEmpty()) {
            throw RequestException.validation("no requests added");
        }
        if (lastAction == null && writes.getFirst() instanceof Write.Unreadable(var _, RequestException failure)) {
            throw failure;
        }
        return writes;
    }

    private WriteAction action() throws JsonProcessingException {
        if (lastAction != null && Arrays.equals(body, start, end, body, lastActionStart, lastActionEnd)) {
            return lastAction;
        }
        Json.checkTokens(body, start, end - start);
        try (JsonParser json = Json.MAPPER.createParser(body, start, end - start)) {
            lastAction = ActionLine.parse(json, defaults, lineNumber);
        } catch (JsonProcessingException e) {
            throw e;
        } catch (IOException e) {
            throw new JsonParseException(null, e.getMessage(), e);
        }
        indices.add(lastAction.index());
        Limit.BULK_INDICES.check(indices.size());
        lastActionStart = start;
        lastActionEnd = end;
        return lastAction;
    }

    private void item(WriteAction action) {
        if (action.kind() == WriteKind.DELETE) {
            writes.add(new Write.Delete(action));
        } else if (!advanceToSource()) {
            writes.add(new Write.Unreadable(
                    action,
                    new RequestException(400, "mapper_parsing_exception", "failed to parse, document is empty")));
        } else if (action.kind() == WriteKind.UPDATE) {
            writes.add(update(action));
        } else {
            writes.add(new Write.Put(action, body, start, end - start));
        }
    }

    private Write update(WriteAction action) {
        JsonValue json;
        try {
            json = Json.parseRequest(body, start, end - start);
        } catch (RequestException e) {
            return new Write.Unreadable(action, e);
        }
        return DocumentUpdate.parse(action, json);
    }

    /** The line straight after an action is its source. After a blank one, the next action may come instead. */
    private boolean advanceToSource() {
        int actionLine = lineNumber;
        return advance() && (lineNumber == actionLine + 1 || !stepBackIfAction());
    }

    private void unreadableAction(JsonProcessingException failure) {
        WriteKind kind = kindAtStart();
        if (kind == null && continuesBrokenSource()) {
            return;
        }
        WriteAction action =
                WriteAction.of(kind == null ? WriteKind.INDEX : kind, defaults.index(), null, "", WriteCondition.NONE);
        writes.add(new Write.Unreadable(
                action,
                RequestException.illegalArgument(
                        "Malformed action/metadata line [" + lineNumber + "], " + failure.getOriginalMessage())));
        if (kind == null) {
            if (advance()) {
                stepBackIfAction();
            }
        } else if (kind != WriteKind.DELETE) {
            advanceToSource();
        }
    }

    /** A log with a raw line break in it spans several lines, and is still one item. */
    private boolean continuesBrokenSource() {
        if (brokenItem != writes.size()
                && !writes.isEmpty()
                && writes.getLast() instanceof Write.Put(var _, var _, int offset, int length)) {
            try {
                Json.parseRequest(body, offset, length);
            } catch (RequestException _) {
                brokenItem = writes.size();
            }
        }
        return brokenItem == writes.size();
    }

    private boolean stepBackIfAction() {
        if (kindAtStart() == null) {
            return false;
        }
        next = start;
        lineNumber--;
        return true;
    }

    private @Nullable WriteKind kindAtStart() {
        Matcher matcher = ACTION_START.matcher(
                new String(body, start, Math.min(end - start, ACTION_START_BYTES), StandardCharsets.UTF_8));
        return matcher.lookingAt() ? WriteKind.labelled(matcher.group(1)) : null;
    }

    /** Moves to the next line that is not blank. */
    private boolean advance() {
        while (next < body.length) {
            start = next;
            int lineFeed = lineFeedFrom(start);
            next = lineFeed + 1;
            end = lineFeed > start && body[lineFeed - 1] == '\r' ? lineFeed - 1 : lineFeed;
            lineNumber++;
            if (!isBlank()) {
                if (lineFeed == body.length) {
                    throw RequestException.illegalArgument("The bulk request must be terminated by a newline [\\n]");
                }
                return true;
            }
        }
        return false;
    }

    private boolean isBlank() {
        int at = start;
        while (at < end && (body[at] == ' ' || body[at] == '\t' || body[at] == '\r')) {
            at++;
        }
        return at == end;
    }

    /** Tests eight bytes at a time, because every byte that is ingested passes through here. */
    private int lineFeedFrom(int from) {
        int at = from;
        for (; at + Long.BYTES <= body.length; at += Long.BYTES) {
            long zeroed = (long) WORDS.get(body, at) ^ 0x0A0A0A0A0A0A0A0AL;
            long found = (zeroed - 0x0101010101010101L) & ~zeroed & 0x8080808080808080L;
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (at < body.length && body[at] != '\n') {
            at++;
        }
        return at;
    }
}
