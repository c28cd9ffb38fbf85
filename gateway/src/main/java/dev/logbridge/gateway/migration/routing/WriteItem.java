package dev.logbridge.gateway.migration.routing;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.logbridge.dsl.Limit;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.BulkParser;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.dsl.document.WriteAction;
import dev.logbridge.dsl.document.WriteCondition;
import dev.logbridge.dsl.document.WriteKind;
import dev.logbridge.gateway.upstream.Message;
import dev.logbridge.gateway.upstream.UpstreamCaller;
import dev.logbridge.platform.write.Source;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One write of a request, before either side has judged it.
 *
 * @param lines all of its bytes in a bulk body
 * @param source null unless the write carries the whole log
 */
record WriteItem(
        String operation,
        String index,
        @Nullable String id,
        String routing,
        Source lines,
        @Nullable Source source) {
    /** Splits a bulk body by Elasticsearch's rules. Empty if Elasticsearch would refuse it, and fails past a limit. */
    static Optional<List<WriteItem>> ofBulk(Call call) {
        byte[] body = call.raw().body();
        var items = new ArrayList<WriteItem>();
        var indices = new HashSet<String>();
        WriteItem last = null;
        int lastLength = 0;
        for (int start = 0; start < body.length; ) {
            int end = lineEnd(body, start);
            if (end == body.length) {
                return Optional.empty();
            }
            if (isBlank(body, start, end)) {
                start = end + 1;
                continue;
            }
            boolean repeated = last != null
                    && Arrays.equals(body, start, end, body, last.lines.offset(), last.lines.offset() + lastLength);
            WriteItem action = repeated ? last : action(call, body, start, end);
            if (action == null) {
                return Optional.empty();
            }
            int next = action.operation.equals("delete") ? end : lineEnd(body, end + 1);
            if (next == body.length) {
                return Optional.empty();
            }
            Source source = action.isPut() ? trimmed(body, end + 1, next) : null;
            last = new WriteItem(
                    action.operation,
                    action.index,
                    action.id,
                    action.routing,
                    new Source(body, start, next + 1 - start),
                    source);
            lastLength = end - start;
            items.add(last);
            indices.add(last.index);
            Limit.BULK_ITEMS.check(items.size());
            Limit.BULK_INDICES.check(indices.size());
            start = next + 1;
        }
        return items.isEmpty() ? Optional.empty() : Optional.of(items);
    }

    /**
     * Our own bulk API finds its way again after a broken line, and so could take for an action what stands here as a
     * source. That action would have been neither routed nor weighed against the caller's privileges.
     */
    static void checkReadAlike(List<WriteItem> items, byte[] body, String defaultIndex) {
        List<Write> writes =
                BulkParser.parse(body, WriteAction.of(WriteKind.INDEX, defaultIndex, null, "", WriteCondition.NONE));
        if (writes.size() != items.size()
                || !IntStream.range(0, items.size()).allMatch(i -> items.get(i).covers(writes.get(i)))) {
            throw RequestException.illegalArgument(
                    "The bulk request must have each action on one line of JSON, and its source on the very next");
        }
    }

    private boolean covers(Write write) {
        WriteAction action = write.action();
        boolean sameKind = action.kind().label().equals(operation) || (isPut() && action.kind() == WriteKind.CREATE);
        return write instanceof Write.Unreadable
                || (sameKind && action.index().equals(index) && Objects.equals(action.id(), id));
    }

    static WriteItem ofSingle(Call call) {
        byte[] body = call.raw().body();
        String operation = switch (call.api()) {
            case "_update" -> "update";
            case "_create" -> "create";
            default ->
                call.method().equals("DELETE")
                        ? "delete"
                        : call.param("op_type").equals("create") ? "create" : "index";
        };
        boolean whole = (operation.equals("index") || operation.equals("create"))
                && call.isJson()
                && call.param("pipeline").isEmpty();
        return new WriteItem(
                operation,
                call.expression(),
                call.after(0).isEmpty() ? null : call.after(0),
                call.param("routing"),
                Source.of(body),
                whole ? trimmed(body, 0, body.length) : null);
    }

    private static @Nullable WriteItem action(Call call, byte[] body, int start, int end) {
        try (JsonParser json = Message.parser(body, start, end - start)) {
            String operation = json.nextToken() == JsonToken.START_OBJECT ? json.nextFieldName() : null;
            if (operation == null || json.nextToken() != JsonToken.START_OBJECT) {
                return null;
            }
            String index = call.expression();
            String id = null;
            String routing = call.param("routing");
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                if (!json.nextToken().isScalarValue() || json.currentToken() == JsonToken.VALUE_NULL) {
                    json.skipChildren();
                    continue;
                }
                switch (name) {
                    case "_index" -> index = json.getText();
                    case "_id" -> id = json.getText();
                    case "routing", "_routing" -> routing = json.getText();
                    default -> {}
                }
            }
            return new WriteItem(operation, index, id, routing, Source.of(body), null);
        } catch (IOException _) {
            return null;
        }
    }

    private static boolean isBlank(byte[] body, int from, int to) {
        int at = from;
        while (at < to && Character.isWhitespace(body[at])) {
            at++;
        }
        return at == to;
    }

    private static int lineEnd(byte[] body, int from) {
        int at = from;
        while (at < body.length && body[at] != '\n') {
            at++;
        }
        return at;
    }

    /** Without the space around it, as a copy that is read back from Elasticsearch is. */
    private static Source trimmed(byte[] body, int from, int to) {
        int start = from;
        int end = to;
        while (start < end && Character.isWhitespace(body[start])) {
            start++;
        }
        while (end > start && Character.isWhitespace(body[end - 1])) {
            end--;
        }
        return new Source(body, start, end - start);
    }

    boolean isPut() {
        return operation.equals("index") || operation.equals("create");
    }

    boolean onlyAdds() {
        return operation.equals("create") || (operation.equals("index") && id == null);
    }

    UpstreamCaller.Use use() {
        if (isPut()) {
            return onlyAdds() ? UpstreamCaller.Use.CREATE : UpstreamCaller.Use.REPLACE;
        }
        return operation.equals("update") ? UpstreamCaller.Use.UPDATE : UpstreamCaller.Use.WRITE;
    }

    static byte[] body(List<WriteItem> items) {
        var body = new ByteArrayOutputStream(
                items.stream().mapToInt(item -> item.lines.length()).sum());
        items.forEach(item -> body.write(item.lines.bytes(), item.lines.offset(), item.lines.length()));
        return body.toByteArray();
    }
}
