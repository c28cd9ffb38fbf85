package dev.logbridge.translator.search;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.logbridge.dsl.Json;
import dev.logbridge.translator.Reply;
import dev.logbridge.translator.ReplyStyle;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;

/** Bounds the memory of kept results by evicting the oldest. A result is charged for its size as JSON. */
final class ResultBudget {
    private record Charge(long bytes, Runnable evict) {}

    private final LinkedHashMap<Object, Charge> charges = new LinkedHashMap<>();
    private final long limit;
    private long used;

    ResultBudget(long limit) {
        this.limit = limit;
    }

    /** The newest result always stays, since its client has yet to see it. */
    void charge(Object owner, Reply result, Runnable evict) {
        var charge = new Charge(sizeOf(result), evict);
        var evicted = new ArrayList<Charge>();
        synchronized (this) {
            while (!charges.isEmpty() && used + charge.bytes() > limit) {
                Charge oldest = charges.pollFirstEntry().getValue();
                used -= oldest.bytes();
                evicted.add(oldest);
            }
            charges.put(owner, charge);
            used += charge.bytes();
        }
        evicted.forEach(oldest -> oldest.evict().run());
    }

    synchronized void forget(Object owner) {
        Charge charge = charges.remove(owner);
        if (charge != null) {
            used -= charge.bytes();
        }
    }

    private static long sizeOf(Reply result) {
        var counter = new OutputStream() {
            long bytes;

            @Override
            public void write(int oneByte) {
                bytes++;
            }

            @Override
            public void write(byte[] buffer, int offset, int length) {
                bytes += length;
            }
        };
        try (JsonGenerator json = Json.MAPPER.createGenerator(counter)) {
            result.writeTo(json, new ReplyStyle(false, false, false));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return counter.bytes;
    }
}
