/** Starts the servers that the tests and the benchmark compare, and talks to them. */
@NullMarked
package dev.logbridge.compat.support;

import org.jspecify.annotations.NullMarked;
