/** Puts the product together: the engine, the platform, the services and the server. */
@NullMarked
package dev.logbridge.gateway;

import org.jspecify.annotations.NullMarked;
