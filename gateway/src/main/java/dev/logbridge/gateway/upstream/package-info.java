/** Talks to the Elasticsearch that stands behind the gateway. */
@NullMarked
package dev.logbridge.gateway.upstream;

import org.jspecify.annotations.NullMarked;
