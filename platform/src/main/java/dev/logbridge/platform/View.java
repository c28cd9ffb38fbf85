package dev.logbridge.platform;

import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.GroupedQuery;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.RawQuery;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The logs of some namespaces at one moment. Queries may run on it concurrently, over any of its namespaces. */
public interface View extends AutoCloseable {
    List<Hit> find(RawQuery query);

    /** One row per group that holds a log. A query with no keys always gives exactly one row. */
    List<Group> aggregate(GroupedQuery query);

    /** The stored form of each hit, in the same order. */
    List<StoredLog> fetch(List<Hit> hits);

    /** The types that each field has been seen with in the namespace, nested elements included. From memory. */
    Map<String, Set<FieldType>> fields(Namespace namespace);

    /** Whether some log, or some nested element, has held several values of the field. From memory. */
    boolean isMultiValued(Namespace namespace, String field);

    /** Bounds that hold every {@code TIME} value of the field, if it is the one that the logs are ordered by. From memory. */
    Optional<TimeBounds> timeBounds(Namespace namespace, String field);

    /** The same logs, for a caller that gives up after a time and is told of every statement sent for it. */
    View observed(@Nullable Duration timeout, QueryListener listener);

    @Override
    void close();

    /** Both inclusive, in milliseconds. */
    record TimeBounds(long earliest, long latest) {}
}
