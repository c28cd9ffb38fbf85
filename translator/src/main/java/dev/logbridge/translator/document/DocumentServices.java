package dev.logbridge.translator.document;

/** The services that write and read documents and manage their indices, wired together. */
public record DocumentServices(
        IndexAdministration administration, IngestPipelines pipelines, DocumentWriter writer, DocumentReader reader) {
    public static DocumentServices create(Platform platform, IndexCatalog catalog, Clock clock) {
        var administration = IndexAdministration.create(platform, catalog, clock);
        var pipelines = new IngestPipelines(platform.metadata(), clock);
        var writer = new DocumentWriter(platform, catalog, administration.creator(), pipelines, clock);
        return new DocumentServices(administration, pipelines, writer, new DocumentReader(platform, catalog));
    }
}
