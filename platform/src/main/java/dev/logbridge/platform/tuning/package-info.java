/** Watches how fields are queried, and gives them columns and indexes. */
@NullMarked
package dev.logbridge.platform.tuning;

import org.jspecify.annotations.NullMarked;
