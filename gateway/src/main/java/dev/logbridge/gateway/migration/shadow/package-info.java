/** Compares ClickHouse's answers with Elasticsearch's, for shadow reads and for replays, and reports how they agree. */
@NullMarked
package dev.logbridge.gateway.migration.shadow;

import org.jspecify.annotations.NullMarked;
