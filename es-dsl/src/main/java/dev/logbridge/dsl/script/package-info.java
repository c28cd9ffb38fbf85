/** Painless and {@code expression} scripts, as requests carry them and as syntax trees. */
@NullMarked
package dev.logbridge.dsl.script;

import org.jspecify.annotations.NullMarked;
