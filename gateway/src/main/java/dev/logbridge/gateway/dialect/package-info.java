/** Everything that depends on which Elasticsearch version the gateway claims to be. */
@NullMarked
package dev.logbridge.gateway.dialect;

import org.jspecify.annotations.NullMarked;
