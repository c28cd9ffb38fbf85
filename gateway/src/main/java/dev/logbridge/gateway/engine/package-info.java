/** The embedded ClickHouse: chDB's library, run in a child process that listens on loopback. */
@NullMarked
package dev.logbridge.gateway.engine;

import org.jspecify.annotations.NullMarked;
