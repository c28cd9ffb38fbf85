/** Plans and answers the aggregations that compute values within a bucket. */
@NullMarked
package dev.logbridge.translator.aggregation.metric;

import org.jspecify.annotations.NullMarked;
