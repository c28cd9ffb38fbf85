/** The gateway's side of a copy: what it knows of each index, dual writes, and the repair of what they missed. */
@NullMarked
package dev.logbridge.gateway.migration.sync;

import org.jspecify.annotations.NullMarked;
