package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import dev.logbridge.translator.index.Targets;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The open scrolls and points in time. Each holds a view, which keeps the logs that it can see from being removed. */
public final class HeldViews {
    private static final int MAX_OPEN = 500;
    private static final Duration MAX_KEEP_ALIVE = Duration.ofHours(24);

    private final Leases<Scroll> scrolls;
    private final Leases<Targets> pointsInTime;
    private final Clock clock;

    HeldViews(Clock clock) {
        this.scrolls = new Leases<>("scroll contexts", MAX_OPEN, clock);
        this.pointsInTime = new Leases<>("points in time", MAX_OPEN, clock);
        this.clock = clock;
    }

    /** @param keepAlive without one, the scroll keeps its expiry and the reply does not repeat its id */
    public Reply nextPage(String id, @Nullable Duration keepAlive) {
        long start = clock.millis();
        try (Leases<Scroll>.Lease lease = acquire(scrolls, id, keepAlive, "scroll")) {
            Findings page = Findings.of(lease.value().nextPage());
            return new SearchResponse(
                    clock.millis() - start, lease.value().shards(), page, keepAlive == null ? null : id, null);
        }
    }

    public Reply clearScrolls(List<String> ids) {
        if (ids.equals(List.of("_all"))) {
            return new Freed(scrolls.releaseAll());
        }
        ids.forEach(id -> checkId(id, "scroll"));
        return new Freed((int) ids.stream().filter(scrolls::release).count());
    }

    public Reply closePointInTime(String id) {
        checkId(id, "point in time");
        return new Freed(pointsInTime.release(id) ? 1 : 0);
    }

    String holdScroll(Scroll scroll, Targets targets, Duration keepAlive) {
        return scrolls.add(scroll, keepAlive, targets::close);
    }

    String holdPointInTime(Targets targets, Duration keepAlive) {
        return pointsInTime.add(targets, keepAlive, targets::close);
    }

    Leases<Targets>.Lease pointInTime(String id, @Nullable Duration keepAlive) {
        return acquire(pointsInTime, id, keepAlive, "point in time");
    }

    void sweep() {
        scrolls.sweep();
        pointsInTime.sweep();
    }

    void releaseAll() {
        scrolls.releaseAll();
        pointsInTime.releaseAll();
    }

    static void checkKeepAlive(@Nullable Duration keepAlive) {
        if (keepAlive != null && keepAlive.compareTo(MAX_KEEP_ALIVE) > 0) {
            throw RequestException.illegalArgument("Keep alive for request (" + keepAlive.toMinutes()
                    + "m) is too large. It must be less than (" + MAX_KEEP_ALIVE.toHours() + "h).");
        }
    }

    private static <T> Leases<T>.Lease acquire(Leases<T> leases, String id, @Nullable Duration keepAlive, String kind) {
        checkId(id, kind);
        checkKeepAlive(keepAlive);
        return leases.acquire(id, keepAlive)
                .orElseThrow(() -> new RequestException(
                                404, "search_context_missing_exception", "No search context found for id [" + id + "]")
                        .inSearchPhase());
    }

    private static void checkId(String id, String kind) {
        if (!Leases.isId(id)) {
            throw RequestException.illegalArgument("Cannot parse " + kind + " id");
        }
    }

    private record Freed(int count) implements Reply {
        @Override
        public void writeTo(JsonGenerator json, ReplyStyle style) throws IOException {
            json.writeStartObject();
            json.writeBooleanField("succeeded", true);
            json.writeNumberField("num_freed", count);
            json.writeEndObject();
        }

        @Override
        public int status() {
            return count == 0 ? 404 : 200;
        }
    }
}
