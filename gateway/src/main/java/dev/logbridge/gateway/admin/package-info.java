/** The declared state as operators write it, and its routes. */
@NullMarked
package dev.logbridge.gateway.admin;

import org.jspecify.annotations.NullMarked;
