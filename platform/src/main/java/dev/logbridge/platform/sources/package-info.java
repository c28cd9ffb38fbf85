/** Fetches the sources of hits, and keeps the newest in memory. */
@NullMarked
package dev.logbridge.platform.sources;

import org.jspecify.annotations.NullMarked;
