package dev.logbridge.compat.ui;

import com.fasterxml.jackson.databind.JsonNode;

/** A page's request to its UI server, and the reply. */
public record Call(String path, JsonNode request, int status, JsonNode reply) {
    public boolean isSearch() {
        return path.contains("/internal/search/");
    }

    /** TSVB's searches are made on the UI's server, which returns the finished series. */
    public boolean isSeries() {
        return path.endsWith("/api/metrics/vis/data");
    }
}
