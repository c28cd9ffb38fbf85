/** Mappings that grow: many fields, many writers and restarts. */
@NullMarked
package dev.logbridge.compat.mappings;

import org.jspecify.annotations.NullMarked;
