package dev.logbridge.translator.document;

import dev.logbridge.platform.Platform;
import dev.logbridge.translator.admin.IndexAdministration;
import dev.logbridge.translator.index.IndexCatalog;
import dev.logbridge.translator.ingest.IngestPipelines;
import java.time.Clock;

/** The services that write and read documents and manage their indices, wired together. */
public record DocumentServices(
        IndexAdministration administration,
        IngestPipelines pipelines,
        DocumentWriter writer,
        DocumentReader reader,
        ByQueryService byQuery,
        Tasks tasks)
        implements AutoCloseable {
    public static DocumentServices create(Platform platform, IndexCatalog catalog, Clock clock) {
        var administration = IndexAdministration.create(platform, catalog, clock);
        var pipelines = new IngestPipelines(platform.metadata(), clock);
        var writer = new DocumentWriter(platform, catalog, administration.creator(), pipelines, clock);
        var tasks = new Tasks(platform.metadata(), clock);
        var byQuery = new ByQueryService(platform, catalog, writer, tasks, clock);
        return new DocumentServices(
                administration, pipelines, writer, new DocumentReader(platform, catalog), byQuery, tasks);
    }

    @Override
    public void close() {
        tasks.close();
    }
}
