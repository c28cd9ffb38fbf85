/** Moves indices from an upstream Elasticsearch, one pattern at a time: the wiring, the guards and the operator's API. */
@NullMarked
package dev.logbridge.gateway.migration;

import org.jspecify.annotations.NullMarked;
