/** Two shards, a query node and several gateways, as processes on loopback. */
@NullMarked
package dev.logbridge.compat.cluster;

import org.jspecify.annotations.NullMarked;
