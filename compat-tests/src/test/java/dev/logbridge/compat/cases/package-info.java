/** Runs the case files under {@code fixtures/cases}. */
@NullMarked
package dev.logbridge.compat.cases;

import org.jspecify.annotations.NullMarked;
