package dev.logbridge.compat.benchmark;

import java.util.Locale;

/** The systems that are compared. The first peer that answers a request is the reference for it. */
enum Contender {
    LOGBRIDGE("Logbridge"),
    ELASTICSEARCH("Elasticsearch"),
    OPENSEARCH("OpenSearch");

    final String title;

    Contender(String title) {
        this.title = title;
    }

    String folderName() {
        return name().toLowerCase(Locale.ROOT);
    }
}
