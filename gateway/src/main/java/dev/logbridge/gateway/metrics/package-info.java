/** What the gateway tells its operator. */
@NullMarked
package dev.logbridge.gateway.metrics;

import org.jspecify.annotations.NullMarked;
