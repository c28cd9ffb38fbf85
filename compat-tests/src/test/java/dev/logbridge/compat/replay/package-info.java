/** Replays recorded requests and reported faults from the shared folder. */
@NullMarked
package dev.logbridge.compat.replay;

import org.jspecify.annotations.NullMarked;
