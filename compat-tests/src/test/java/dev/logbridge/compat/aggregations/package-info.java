/** Aggregations over more logs than a case file holds. */
@NullMarked
package dev.logbridge.compat.aggregations;

import org.jspecify.annotations.NullMarked;
