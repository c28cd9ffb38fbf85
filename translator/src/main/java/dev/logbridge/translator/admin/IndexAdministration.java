package dev.logbridge.translator.admin;

import dev.logbridge.platform.Platform;
import dev.logbridge.translator.index.IndexCatalog;
import java.time.Clock;

/** The services that manage indices, wired together. */
public record IndexAdministration(
        Templates templates,
        LifecyclePolicies policies,
        IndexCreator creator,
        Indices indices,
        Aliases aliases,
        DataStreams dataStreams,
        Rollover rollover) {
    public static IndexAdministration create(Platform platform, IndexCatalog catalog, Clock clock) {
        var templates = new Templates(platform.metadata(), catalog);
        var policies = new LifecyclePolicies(platform, catalog, clock);
        var creator = new IndexCreator(catalog, templates, policies);
        return new IndexAdministration(
                templates,
                policies,
                creator,
                new Indices(platform, catalog, policies),
                new Aliases(catalog),
                new DataStreams(catalog, templates),
                new Rollover(platform, catalog, creator, clock));
    }
}
