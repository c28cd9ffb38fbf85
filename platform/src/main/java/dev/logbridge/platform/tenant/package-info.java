/** Keeps one tenant's load from hurting another's. */
@NullMarked
package dev.logbridge.platform.tenant;

import org.jspecify.annotations.NullMarked;
