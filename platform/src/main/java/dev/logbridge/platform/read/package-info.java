/** Views of the store: which rows a query sees, and running its statements. */
@NullMarked
package dev.logbridge.platform.read;

import org.jspecify.annotations.NullMarked;
