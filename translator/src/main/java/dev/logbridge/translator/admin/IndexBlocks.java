package dev.logbridge.translator.admin;

import dev.logbridge.dsl.RequestException;
import dev.logbridge.translator.index.Index;

/** The settings that close an index to writes. */
public final class IndexBlocks {
    private IndexBlocks() {}

    public static void checkWritable(Index index) {
        check(index, "read_only", 403, "FORBIDDEN/5/index read-only (api)");
        check(index, "write", 403, "FORBIDDEN/8/index write (api)");
        check(
                index,
                "read_only_allow_delete",
                429,
                "TOO_MANY_REQUESTS/12/disk usage exceeded flood-stage watermark, index has read-only-allow-delete block");
    }

    static void checkRemovable(Index index) {
        check(index, "read_only", 403, "FORBIDDEN/5/index read-only (api)");
    }

    private static void check(Index index, String block, int status, String description) {
        if (index.settings().bool("index.blocks." + block, false)) {
            throw new RequestException(
                    status,
                    "cluster_block_exception",
                    "index [" + index.name() + "] blocked by: [" + description + "];");
        }
    }
}
