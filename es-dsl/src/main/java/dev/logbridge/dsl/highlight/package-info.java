/** The {@code highlight} part of a search. */
@NullMarked
package dev.logbridge.dsl.highlight;

import org.jspecify.annotations.NullMarked;
