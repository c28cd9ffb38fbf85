package dev.logbridge.platform;

import dev.logbridge.platform.admin.Administration;
import dev.logbridge.platform.cluster.Tenure;
import dev.logbridge.platform.write.WriteBatch;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A schema-agnostic log store on ClickHouse. Every method is thread-safe and may block. */
public interface Platform extends AutoCloseable {
    /** Namespaces whose names differ only by a date or rollover suffix share a table. The name must be free. */
    Namespace createNamespace(String name);

    void deleteNamespace(Namespace namespace);

    Optional<Namespace> namespace(String name);

    List<Namespace> namespaces();

    Metadata metadata();

    /**
     * Starts a group of writes, reserving room for them in the queue.
     *
     * @throws PlatformException of kind {@code OVERLOADED} if there is no room
     */
    WriteBatch newBatch(long sourceBytes);

    /** The live logs among these ids, including every acknowledged write. */
    Map<String, StoredLog> get(Namespace namespace, Collection<String> ids);

    /** Makes every acknowledged write visible to later views. Without it, that takes up to a second. */
    void refresh(Collection<Namespace> namespaces);

    /** Opens a view of these namespaces that later writes do not change. It is cheap: open one per request. */
    View view(Collection<Namespace> namespaces);

    Map<Namespace, NamespaceStats> stats(Collection<Namespace> namespaces);

    /** Logs whose time and arrival are both older than this are deleted in the background. Null keeps them for ever, which is the default. */
    void setRetention(Namespace namespace, @Nullable Duration retention);

    /**
     * Returns once a backup holds every write that was acknowledged before the call.
     *
     * @param base an earlier backup whose files need not be copied again, or null
     */
    Backups.Summary backUp(String name, @Nullable String base);

    /** Removes from disk, now, what has been deleted or has expired and no open view needs. */
    void purge();

    /** Fails unless ClickHouse answers a statement. */
    void ping();

    /** Tells whether this gateway still owns the database, where others stand by. */
    Tenure tenure();

    Administration administration();

    SqlViews sqlViews();

    TuningReport tuning();

    /** Null leaves the item to the platform again. */
    void setTuningRule(String itemId, TuningReport.@Nullable Rule rule);

    @Override
    void close();
}
