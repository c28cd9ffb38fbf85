/** Compares a reply with Elasticsearch's, allowing only the differences that Logbridge makes on purpose. */
@NullMarked
package dev.logbridge.gateway.compare;

import org.jspecify.annotations.NullMarked;
