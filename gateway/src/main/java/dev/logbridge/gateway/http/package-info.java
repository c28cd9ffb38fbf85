/** Requests, responses and routing, free of any server library. */
@NullMarked
package dev.logbridge.gateway.http;

import org.jspecify.annotations.NullMarked;
