package dev.logbridge.translator.search;

import dev.logbridge.dsl.search.SearchRequest;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.translator.Failures;
import dev.logbridge.translator.Reply;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the items of {@code _msearch} a few at a time. One that fails does not disturb the others. */
public final class MultiSearch {
    /** More would only queue in ClickHouse. */
    public static final int MAX_CONCURRENCY = 8;

    /** @param request throws if the item is refused, which fails that item alone */
    public record Item(IndexSelection where, Supplier<SearchRequest> request) {}

    private MultiSearch() {}

    static Reply run(List<Item> items, int concurrency, Function<Item, SearchResponse> search, LongSupplier elapsed) {
        Reply[] replies = new Reply[items.size()];
        var next = new AtomicInteger();
        var noMemory = new AtomicReference<@Nullable Reply>();
        Supplier<Boolean> worker = () -> {
            for (int i = next.getAndIncrement(); i < replies.length; i = next.getAndIncrement()) {
                try {
                    Reply refusal = noMemory.get();
                    replies[i] = refusal == null ? answer(items.get(i), search) : refusal;
                } catch (RuntimeException e) {
                    replies[i] = Failures.reply(Failures.of(e));
                    if (e instanceof PlatformException known && known.kind() == PlatformException.Kind.NO_MEMORY) {
                        // The answers so far are held until the end, so later items would find no more room.
                        noMemory.set(replies[i]);
                    }
                }
            }
            return true;
        };
        int others = Math.min(Math.min(concurrency, MAX_CONCURRENCY), items.size()) - 1;
        List<Concurrently.Task<Boolean>> tasks =
                Stream.generate(() -> Concurrently.start(worker)).limit(others).toList();
        worker.get();
        tasks.forEach(Concurrently.Task::join);
        long took = elapsed.getAsLong();
        return (json, style) -> {
            json.writeStartObject();
            json.writeNumberField("took", took);
            json.writeArrayFieldStart("responses");
            for (Reply reply : replies) {
                reply.writeTo(json, style);
            }
            json.writeEndArray();
            json.writeEndObject();
        };
    }

    private static Reply answer(Item item, Function<Item, SearchResponse> search) {
        SearchResponse response = search.apply(item);
        return (json, style) -> {
            json.writeStartObject();
            response.writeFields(json, style);
            json.writeNumberField("status", response.status());
            json.writeEndObject();
        };
    }
}
