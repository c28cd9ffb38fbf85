/** Answers a tree of aggregations with a number of statements that depends on its shape alone. */
@NullMarked
package dev.logbridge.translator.aggregation;

import org.jspecify.annotations.NullMarked;
