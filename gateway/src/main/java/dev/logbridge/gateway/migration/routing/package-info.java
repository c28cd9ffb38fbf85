/** Decides which side answers each request, and splits and joins the requests that need both. */
@NullMarked
package dev.logbridge.gateway.migration.routing;

import org.jspecify.annotations.NullMarked;
