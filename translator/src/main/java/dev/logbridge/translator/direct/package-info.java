/** The platform's Raw, Aggregation and Bucket queries, asked for directly as JSON. */
@NullMarked
package dev.logbridge.translator.direct;

import org.jspecify.annotations.NullMarked;
