/** Turns a query into the platform filter that finds the same logs, one mapping at a time. */
@NullMarked
package dev.logbridge.translator.query;

import org.jspecify.annotations.NullMarked;
