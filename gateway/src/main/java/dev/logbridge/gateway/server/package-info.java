/** The Netty server: connections, body limits, compression and the rendering of replies. */
@NullMarked
package dev.logbridge.gateway.server;

import org.jspecify.annotations.NullMarked;
