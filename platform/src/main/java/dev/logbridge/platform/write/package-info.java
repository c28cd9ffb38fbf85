/** How logs are handed to the platform. */
@NullMarked
package dev.logbridge.platform.write;

import org.jspecify.annotations.NullMarked;
