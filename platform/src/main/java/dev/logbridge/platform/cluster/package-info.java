/** Which ClickHouse server gets which statement, and keeping those servers alike. docs/cluster.md gives the design. */
@NullMarked
package dev.logbridge.platform.cluster;

import org.jspecify.annotations.NullMarked;
