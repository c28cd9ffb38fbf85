/** Measures Logbridge beside Elasticsearch and OpenSearch, over HTTP, and checks that the answers agree. */
@NullMarked
package dev.logbridge.compat.benchmark;

import org.jspecify.annotations.NullMarked;
