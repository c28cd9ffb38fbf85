package dev.logbridge.platform.query;

import dev.logbridge.platform.Namespace;
import java.util.List;

/** One of the platform's three queries. */
public sealed interface PlatformQuery permits RawQuery, GroupedQuery {
    List<Namespace> namespaces();

    Filter filter();

    List<Step> steps();
}
