/** The routes. Handlers only adapt HTTP to the translator's services. */
@NullMarked
package dev.logbridge.gateway.api;

import org.jspecify.annotations.NullMarked;
