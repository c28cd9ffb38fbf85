/** The syntax of bucket and metric aggregations. */
@NullMarked
package dev.logbridge.dsl.aggregation;

import org.jspecify.annotations.NullMarked;
