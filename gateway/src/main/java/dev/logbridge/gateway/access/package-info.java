/** Turns the credentials of a request into a caller. */
@NullMarked
package dev.logbridge.gateway.access;

import org.jspecify.annotations.NullMarked;
