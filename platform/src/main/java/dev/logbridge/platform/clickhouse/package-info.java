/** The connection to ClickHouse, and the binary formats that cross it. */
@NullMarked
package dev.logbridge.platform.clickhouse;

import org.jspecify.annotations.NullMarked;
