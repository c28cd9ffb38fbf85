package dev.logbridge.platform.write;

import dev.logbridge.platform.Namespace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes that one thread prepares and then commits together. Closing it releases its room in the queue. */
public interface WriteBatch extends AutoCloseable {
    /**
     * Indexes a log now, to be stored on commit. If the indexer throws, the batch stays as it was. The bytes must not
     * change until the commit has returned.
     *
     * @param id null generates one, which is the fast path
     */
    void put(
            Namespace namespace,
            @Nullable String id,
            String routing,
            Precondition precondition,
            Source source,
            Indexer indexer);

    /** Says where the log that was just put came from. If that place is stored already, its result is a repeat. */
    void cameFrom(Origin origin);

    void delete(Namespace namespace, String id, Precondition precondition);

    /** Applies the writes in order and returns, once they are on disk, a result for each. The batch is then empty. */
    List<WriteResult> commit();

    @Override
    void close();
}
