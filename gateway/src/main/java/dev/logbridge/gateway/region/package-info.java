/** The HTTP side of searches across regions. */
@NullMarked
package dev.logbridge.gateway.region;

import org.jspecify.annotations.NullMarked;
