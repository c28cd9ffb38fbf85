/** Plans and answers the aggregations that sort logs into buckets. */
@NullMarked
package dev.logbridge.translator.aggregation.bucket;

import org.jspecify.annotations.NullMarked;
