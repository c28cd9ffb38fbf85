/** Answers recurring aggregations from per-slice partial results, held in memory, and raw rows at the edges. */
@NullMarked
package dev.logbridge.platform.rollup;

import org.jspecify.annotations.NullMarked;
