/** The column cache: what queries keep reading of the newest logs, held in the gateway's memory. */
@NullMarked
package dev.logbridge.platform.columns;

import org.jspecify.annotations.NullMarked;
