/** Several gateways on one database: one owns it, and the others forward to that one until they take its place. */
@NullMarked
package dev.logbridge.gateway.standby;

import org.jspecify.annotations.NullMarked;
