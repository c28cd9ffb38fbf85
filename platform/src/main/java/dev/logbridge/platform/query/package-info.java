/** The Raw, Aggregation and Bucket queries, and what they are built from. */
@NullMarked
package dev.logbridge.platform.query;

import org.jspecify.annotations.NullMarked;
