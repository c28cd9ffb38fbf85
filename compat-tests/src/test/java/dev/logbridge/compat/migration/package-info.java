/** Migrations, from outside: a gateway in front of a real Elasticsearch, or of one that misbehaves. */
@NullMarked
package dev.logbridge.compat.migration;

import org.jspecify.annotations.NullMarked;
