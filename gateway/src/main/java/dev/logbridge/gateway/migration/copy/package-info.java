/** Copies indices from an Elasticsearch to a gateway, and verifies them. It runs in {@code migrate} and in repairs. */
@NullMarked
package dev.logbridge.gateway.migration.copy;

import org.jspecify.annotations.NullMarked;
