package dev.logbridge.translator.document;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.dsl.document.Write;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.write.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A write whose pipelines have run and whose index is known. */
record PendingWrite(
        int position,
        Write write,
        Destination destination,
        String routing,
        @Nullable Origin origin) {
    record Key(Namespace namespace, @Nullable String id) {}

    Namespace namespace() {
        return destination.index().namespace();
    }

    Key key() {
        return new Key(namespace(), write.action().id());
    }

    boolean isUpdate() {
        return write instanceof Write.Update;
    }

    WriteOutcome failed(RequestException failure) {
        return new WriteOutcome.Failed(write.action(), destination.index().name(), failure);
    }

    /**
     * Splits writes into rounds that can each be committed at once. An update reads what is stored, so it shares no
     * round with another write of its id.
     */
    static List<List<PendingWrite>> inRounds(List<PendingWrite> writes) {
        if (writes.stream().noneMatch(PendingWrite::isUpdate)) {
            return List.of(writes);
        }
        record Last(int round, boolean update) {}
        var last = new HashMap<Key, Last>();
        var rounds = new ArrayList<List<PendingWrite>>();
        for (PendingWrite write : writes) {
            Last before = last.get(write.key());
            int round = before == null ? 0 : before.round() + (before.update() || write.isUpdate() ? 1 : 0);
            last.put(write.key(), new Last(round, write.isUpdate()));
            if (round == rounds.size()) {
                rounds.add(new ArrayList<>());
            }
            rounds.get(round).add(write);
        }
        return rounds;
    }
}
