package dev.logbridge.translator.admin;

/** The settings and states that close an index to reads or writes. */
public final class IndexBlocks {
    private IndexBlocks() {}

    public static void checkWritable(Index index) {
        checkOpen(index);
        check(index, "read_only", 403, "FORBIDDEN/5/index read-only (api)");
        check(index, "write", 403, "FORBIDDEN/8/index write (api)");
        check(index, "read_only_allow_delete", 429,
                "TOO_MANY_REQUESTS/12/disk usage exceeded flood-stage watermark, index has read-only-allow-delete block");
    }

    public static void checkReadable(Index index) {
        checkOpen(index);
    }

    static void checkRemovable(Index index) {
        check(index, "read_only", 403, "FORBIDDEN/5/index read-only (api)");
    }

    private static void checkOpen(Index index) {
        if (index.closed()) {
            throw new RequestException(400, "index_closed_exception", "closed")
                    .with("index_uuid", index.uuid())
                    .with("index", index.name());
        }
    }

    private static void check(Index index, String block, int status, String description) {
        if (index.settings().bool("index.blocks." + block, false)) {
            throw new RequestException(
                    status, "cluster_block_exception", "index [" + index.name() + "] blocked by: [" + description + "];");
        }
    }
}
