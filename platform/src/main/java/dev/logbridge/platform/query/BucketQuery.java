package dev.logbridge.platform.query;

import dev.logbridge.platform.Namespace;
import java.util.List;

/** Calculations grouped by expressions, such as time slices and numeric ranges. */
public record BucketQuery(
        List<Namespace> namespaces,
        Filter filter,
        List<Step> steps,
        List<Calculation> calculations,
        Selection selection)
        implements GroupedQuery {

    public BucketQuery {
        namespaces = List.copyOf(namespaces);
        steps = List.copyOf(steps);
        calculations = List.copyOf(calculations);
    }
}
