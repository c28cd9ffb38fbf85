/** From writes to rows: columnar buffers, group commit, id checks and recovery. */
@NullMarked
package dev.logbridge.platform.ingest;

import org.jspecify.annotations.NullMarked;
