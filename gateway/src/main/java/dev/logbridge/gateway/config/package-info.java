/** The gateway's settings and the file that they are read from. */
@NullMarked
package dev.logbridge.gateway.config;

import org.jspecify.annotations.NullMarked;
