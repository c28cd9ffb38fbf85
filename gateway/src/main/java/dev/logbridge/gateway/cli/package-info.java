/** The command line. */
@NullMarked
package dev.logbridge.gateway.cli;

import org.jspecify.annotations.NullMarked;
