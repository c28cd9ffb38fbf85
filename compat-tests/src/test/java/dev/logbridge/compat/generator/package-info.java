/** Seeded mappings, documents and searches, put to both servers. */
@NullMarked
package dev.logbridge.compat.generator;

import org.jspecify.annotations.NullMarked;
