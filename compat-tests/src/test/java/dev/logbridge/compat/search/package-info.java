/** Searches that take several requests. */
@NullMarked
package dev.logbridge.compat.search;

import org.jspecify.annotations.NullMarked;
