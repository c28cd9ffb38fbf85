/** Indices, aliases and data streams: their catalog, and what an index expression names. */
@NullMarked
package dev.logbridge.translator.index;

import org.jspecify.annotations.NullMarked;
