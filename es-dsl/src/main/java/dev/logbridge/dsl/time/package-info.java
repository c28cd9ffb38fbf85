/** Dates as Elasticsearch writes them: formats, date math, durations and zones. */
@NullMarked
package dev.logbridge.dsl.time;

import org.jspecify.annotations.NullMarked;
