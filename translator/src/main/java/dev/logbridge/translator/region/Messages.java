package dev.logbridge.translator.region;

import dev.logbridge.platform.FieldType;
import dev.logbridge.platform.Namespace;
import dev.logbridge.platform.PlatformException;
import dev.logbridge.platform.StoredLog;
import dev.logbridge.platform.View;
import dev.logbridge.platform.query.Group;
import dev.logbridge.platform.query.Hit;
import dev.logbridge.platform.query.PlatformQuery;
import dev.logbridge.translator.index.IndexOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What gateways say to each other. Namespaces and sequence numbers are those of the region that is asked. */
final class Messages {
    /** To be raised with any change to these records, or to the platform's queries, that an older gateway would misread. */
    static final int VERSION = 1;

    /** The most rows that a region sends for one query. */
    static final int MAX_ROWS = 500_000;

    private Messages() {}

    sealed interface Question {}

    record Open(int version, String expression, IndexOptions options) implements Question {}

    record Resolve(List<String> expression, IndexOptions options) implements Question {}

    record Run(String lease, @Nullable Long timeoutMillis, PlatformQuery query) implements Question {}

    record Fetch(String lease, List<Hit> hits) implements Question {}

    record Close(String lease) implements Question {}

    sealed interface Answer {}

    /** @param mappings each distinct one once, since daily indices repeat theirs */
    record Opened(String lease, List<String> mappings, List<Described> indices) implements Answer {}

    record Described(
            Namespace namespace,
            int mapping,
            String settings,
            List<String> aliases,
            @Nullable String dataStream,
            Map<String, Set<FieldType>> fields,
            Set<String> multiValued,
            Map<String, View.TimeBounds> timeBounds) {}

    /** @param json the reply of {@code _resolve/index} */
    record Resolved(String json) implements Answer {}

    record Hits(List<Hit> hits) implements Answer {}

    record Groups(List<Group> groups) implements Answer {}

    record Logs(List<StoredLog> logs) implements Answer {}

    record Closed() implements Answer {}

    record Failed(PlatformException.Kind kind, String message) implements Answer {}

    record Refused(int status, String type, String reason) implements Answer {}
}
