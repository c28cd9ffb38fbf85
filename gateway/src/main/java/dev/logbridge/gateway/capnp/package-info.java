/** Turns Cap'n Proto messages into JSON, by a schema that is read at start-up. */
@NullMarked
package dev.logbridge.gateway.capnp;

import org.jspecify.annotations.NullMarked;
